//! The edge where forge changes files.

mod apply;
mod atomic;
mod folder;
pub mod private;

pub use apply::apply;
pub use atomic::{edit, replace};
pub use folder::Folder;
