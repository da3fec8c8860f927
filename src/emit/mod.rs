//! From the model to a plan of files, and from that plan to the changes that it needs. All pure.

mod agents;
pub mod block;
pub mod context;
pub mod errors;
mod instructions;
mod links;
pub mod manifest;
mod plan;
mod planner;
mod plugin;
mod readers;
mod sections;
pub mod series;
mod settings;
mod site;
mod skills;
mod text;
pub mod tokens;
pub mod update;

pub use plan::{Content, Output, Plan, Section, Setting, Slot};
pub use planner::{MAX_COPY_BYTES, plan};
pub use site::{Found, Site};
pub use text::digest;

/// The folder of forge's own records.
pub const RECORDS: &str = ".agents/forge";
