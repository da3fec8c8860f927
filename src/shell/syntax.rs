//! A shell line, reduced to what decides which commands run and with which words.

use std::rc::Rc;

#[derive(Debug, PartialEq)]
pub enum Node {
    Simple {
        assignments: Vec<Assignment>,
        words: Vec<Word>,
    },
    /// Words that are expanded and not run, as in `[[ … ]]` and `(( … ))`.
    Test(Vec<Word>),
    Redirected(Box<Node>, Vec<Redirect>),
    Sequence(Vec<Node>),
    /// The first of a list, then the others that `&&` and `||` join to it.
    Chain(Box<Node>, Vec<(Link, Node)>),
    Pipeline(Vec<Node>),
    Subshell(Box<Node>),
    /// Something whose failure is not the line's: a condition, or what `!` or `&` applies to.
    Unchecked(Box<Node>),
    If {
        arms: Vec<Arm>,
        otherwise: Box<Node>,
    },
    /// One of these runs.
    Choice(Vec<Node>),
    For {
        name: String,
        items: Vec<Word>,
        body: Box<Node>,
    },
    While {
        condition: Box<Node>,
        body: Box<Node>,
    },
    Function(String, Rc<Node>),
}

impl Node {
    pub const NOTHING: Self = Self::Sequence(Vec::new());

    /// Whether it starts with one of these commands, such as `cd` or `git diff`, written plainly.
    pub fn starts_with(&self, names: &[&str]) -> bool {
        match self {
            Self::Simple { words, .. } => names.iter().any(|name| {
                name.split(' ').enumerate().all(|(at, wanted)| {
                    matches!(words.get(at).map(Vec::as_slice), Some([Part::Bare(word)]) if word == wanted)
                })
            }),
            Self::Test(_) => names.contains(&"[["),
            Self::Redirected(first, _) | Self::Unchecked(first) | Self::Chain(first, _) => {
                first.starts_with(names)
            }
            Self::Sequence(nodes) => nodes.first().is_some_and(|first| first.starts_with(names)),
            _ => false,
        }
    }
}

/// An `if` or an `elif`.
#[derive(Debug, PartialEq)]
pub struct Arm {
    pub condition: Node,
    /// The condition ends with a `!`, so the body runs when that command fails.
    pub is_negated: bool,
    pub body: Node,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    And,
    Or,
}

#[derive(Debug, PartialEq)]
pub struct Assignment {
    pub name: String,
    pub value: Assigned,
    pub appends: bool,
}

#[derive(Debug, PartialEq)]
pub enum Assigned {
    Text(Word),
    Array(Vec<Word>),
}

#[derive(Debug, PartialEq)]
pub enum Redirect {
    Read {
        file: Word,
        is_stdin: bool,
    },
    Write {
        file: Word,
        is_stdout: bool,
        appends: bool,
    },
    /// A heredoc or a here-string.
    Text(Word),
}

pub type Word = Vec<Part>;

#[derive(Debug, PartialEq)]
pub enum Part {
    /// Text in which `~`, braces and globs are live.
    Bare(String),
    Literal(String),
    /// What stands in double quotes.
    Quoted(Word),
    /// With a `fallback` for `${name:-…}`. All of an array is `name[@]`.
    Variable {
        name: String,
        fallback: Option<Word>,
    },
    /// `$(…)`.
    Output(Node),
    /// `<(…)` and `>(…)`.
    Process {
        body: Node,
        is_input: bool,
    },
    /// An expansion that is not followed, with the expansions inside it.
    Unknown(Word),
}
