//! The store of failed tool calls and their remedies, in Crucible's format.

mod excerpt;
mod fingerprint;
mod index;
mod lessons;
mod line;
pub mod promote;
mod record;
mod sheet;
mod store;
pub mod validate;

pub use excerpt::{excerpt, excerpt_of_script};
pub use fingerprint::{error_kind, fingerprint};
pub use index::refresh;
pub use lessons::{Lessons, remedy};
pub use record::{Occurrence, Record};
pub use sheet::Sheet;
pub use store::{Shelf, Store, now, today};
