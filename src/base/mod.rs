//! The vocabulary that every stage shares.

mod failure;
mod finding;
mod lines;
pub mod partial;
pub mod path;
mod pattern;
mod saved;
pub mod secrets;
mod span;
pub mod words;

pub use failure::Failure;
pub use finding::{Edit, Finding, Fix, Level, Note, RuleInfo, Severity};
pub use lines::{LineIndex, Position};
pub use pattern::{Glob, Regex, WILDCARDS, is_too_branched, leading_folders};
pub use saved::{normalised, with_line_ends_of};
pub use span::{FileId, Span, Spanned};

/// The byte-order mark. Sources keep it, so that ranges are offsets into the file as saved.
pub const BOM: char = '\u{feff}';

/// Tries the same `cases` inputs in every run.
#[cfg(test)]
pub fn seeded(cases: u32) -> proptest::test_runner::TestRunner {
    use proptest::test_runner::{Config, RngSeed, TestRunner};
    let rng_seed = RngSeed::Fixed(1);
    TestRunner::new(Config { cases, rng_seed, failure_persistence: None, ..Config::default() })
}
