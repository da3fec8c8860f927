//! The faults in a `.forge` file.

use crate::base::RuleInfo;
pub use crate::parse::forge::{SYNTAX, TOO_COMPLEX};
use crate::rule;

pub static ALL: &[&RuleInfo] = &[
    &SYNTAX,
    &UNKNOWN_NAME,
    &UNKNOWN_FIELD,
    &MISSING_FIELD,
    &DUPLICATE_NAME,
    &TYPE_MISMATCH,
    &WRONG_EVENT,
    &INVALID_PATTERN,
    &ROOT_ONLY_GLOB,
    &MISSING_FILE,
    &CYCLE,
    &TOO_COMPLEX,
    &NEVER_MATCHES,
    &SHADOWED,
];

rule! {
    /// A name refers to nothing.
    ///
    /// This covers skills, agents, guards, rulesets, parameters, tools, options, facts and lint
    /// rules. Write a tool that forge does not know, such as an MCP tool, as a quoted string.
    UNKNOWN_NAME = "unknown-name", Error
}

rule! {
    /// A block has an entry that its kind of declaration does not take.
    UNKNOWN_FIELD = "unknown-field", Error
}

rule! {
    /// A declaration lacks an entry that it needs, such as a skill's `description`.
    MISSING_FIELD = "missing-field", Error
}

rule! {
    /// Two declarations of one kind, or two entries of one block, have the same name.
    ///
    /// To replace a ruleset's declaration with your own, drop it with `except = [name]`.
    DUPLICATE_NAME = "duplicate-name", Error
}

rule! {
    /// A value is not of the type that its place needs, as in `git.branch == 3`.
    TYPE_MISMATCH = "type-mismatch", Error
}

rule! {
    /// A guard uses a fact or an action that its event does not have.
    ///
    /// There is no `cmd` in an `on write` guard, and nobody to `ask` on stop.
    WRONG_EVENT = "wrong-event", Error
}

rule! {
    /// A glob, a regex or an option's spelling is malformed.
    INVALID_PATTERN = "invalid-pattern", Error
}

rule! {
    /// A path glob such as `"*.sql"` matches only in the project's root.
    ///
    /// Write `"**/*.sql"` for every folder, or `"./*.sql"` to say that you mean the root.
    ROOT_ONLY_GLOB = "root-only-glob", Warning
}

rule! {
    /// A file or folder that a declaration names is absent, unreadable or outside the project.
    MISSING_FILE = "missing-file", Error
}

rule! {
    /// A `let`, a template or a `use` depends on itself.
    CYCLE = "cycle", Error
}

rule! {
    /// No event can match a guard or mark, or no path can reach a route's row.
    ///
    /// `cmd is "git push" and cmd is "git commit"` is an example. forge reasons about commands,
    /// options, numbers, globs and regexes, and reports only what it has proved.
    NEVER_MATCHES = "never-matches", Error
}

rule! {
    /// A stricter guard matches whenever this one does, so this one never speaks.
    ///
    /// In a route, the rows above make a row, or one of its globs, needless. The finding shows an
    /// example that both match.
    SHADOWED = "shadowed", Warning
}
