//! What the commands of a shell line do, going by their `program` declarations.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::arguments::{Arguments, END_OF_WORDS};
use super::effect::Kind;
use super::{Answers, Call, Entry, Invocation, Step, World, git};
use crate::base::partial::{self, FOUND, HOLE};
use crate::base::path;
use crate::eval::is_within;
use crate::model::{Behaviour, Program};
use crate::shell::{Access, Child, Command, History, Outcome, System, absolute, normal};

/// How far back to look for the same command, reached by another way through the line.
const RECENT: usize = 48;

/// A command that is run for more items than this is followed for one unknown item.
const MOST_ITEMS: usize = 10_000;

/// Writes down the steps of a call.
pub struct Recorder<'a> {
    pub world: &'a World<'a>,
    pub call: &'a Call,
    pub log: Vec<Step>,
    /// The folders that the line has made so far.
    pub folders: BTreeSet<String>,
}

impl System for Recorder<'_> {
    fn var(&self, name: &str) -> Option<String> {
        self.world.machine.var(name)
    }

    fn exists(&self, path: &str) -> bool {
        self.world.machine.entry(path).is_some()
    }

    fn list(&self, dir: &str) -> Vec<String> {
        self.world.machine.list(&normal_if_plain(dir))
    }

    fn run(&mut self, command: Command) -> Outcome {
        let is_same = |step: &Step| step.invocation().is_some_and(|it| it.command == command);
        let repeat = self.log.iter().rev().take(RECENT).position(is_same);
        let position = repeat.map_or(self.log.len(), |back| self.log.len() - 1 - back);
        if repeat.is_none() {
            let (arguments, dir) =
                (Arguments::read(&command.words, self.world), Rc::clone(&command.dir));
            self.log.push(Step::Command(Box::new(Invocation { command, arguments, dir })));
            self.enter(position);
        }
        let Some(declared) = Declared::at(self, position) else { return Outcome::default() };
        let (outcome, command) = (declared.outcome(position), &declared.invocation.command);
        if repeat.is_none() {
            let (is_decisive, history) = (command.is_decisive, command.history.clone());
            let made: Vec<_> = declared.paths(Behaviour::Makes).collect();
            for (path, kind) in declared.effects() {
                self.affect(&path, kind, is_decisive, &history);
            }
            self.folders.extend(made.iter().map(|folder| self.world.resolve(folder, true)));
        }
        outcome
    }

    fn open(&mut self, path: &str, dir: &str, access: Access, history: &History) {
        let (kind, is_decisive) = match access {
            Access::Read => (Kind::Read, false),
            Access::Write { content, appends: true, is_decisive } => {
                (Kind::Append(content.into()), is_decisive)
            }
            Access::Write { content, is_decisive, .. } => {
                (Kind::Write(content.into()), is_decisive)
            }
        };
        if !path.is_empty() {
            self.affect(&absolute(dir, path), kind, is_decisive, history);
        }
    }
}

/// `..` is left for the system, which knows where a link leads.
fn normal_if_plain(path: &str) -> String {
    if path.contains("..") { path.to_owned() } else { normal(path) }
}

impl Recorder<'_> {
    /// Moves the last command to the folder that its options name.
    fn enter(&mut self, position: usize) {
        let Some(invocation) = self.log[position].invocation() else { return };
        let mut dir = None;
        for (level, name) in invocation.arguments.described_by.iter().enumerate() {
            let Some(folders) = self.world.program(name).and_then(|it| it.does(Behaviour::Enters))
            else {
                continue;
            };
            let answers = Answers::new(self.world, self.call, &self.log, position).at_level(level);
            for folder in answers.texts(folders) {
                dir = Some(absolute(dir.as_deref().unwrap_or(&*invocation.dir), &folder));
            }
        }
        if let (Some(dir), Step::Command(invocation)) = (dir, &mut self.log[position]) {
            invocation.dir = self.world.resolve(&dir, true).into();
        }
    }
}

/// A command with the description of its program.
struct Declared<'a> {
    world: &'a World<'a>,
    folders: &'a BTreeSet<String>,
    invocation: &'a Invocation,
    program: &'a Program,
    answers: Answers<'a>,
}

impl<'a> Declared<'a> {
    fn at(recorder: &'a Recorder<'a>, position: usize) -> Option<Self> {
        let Recorder { world, call, log, folders } = recorder;
        let invocation = log[position].invocation()?;
        let program = world.program(invocation.arguments.described_by.last()?)?;
        Some(Self {
            world,
            folders,
            invocation,
            program,
            answers: Answers::new(world, call, log, position),
        })
    }

    fn given(&self, behaviour: Behaviour) -> Option<Vec<String>> {
        self.program.does(behaviour).map(|expr| self.answers.texts(expr))
    }

    fn texts(&self, behaviour: Behaviour) -> Vec<String> {
        self.given(behaviour).unwrap_or_default()
    }

    /// To most programs, `-` is a stream.
    fn paths(&self, behaviour: Behaviour) -> impl Iterator<Item = String> {
        let named =
            self.texts(behaviour).into_iter().filter(|path| !path.is_empty() && path != "-");
        named.map(|path| absolute(&self.invocation.dir, &path))
    }

    fn outcome(&self, position: usize) -> Outcome {
        let Invocation { command, arguments, dir } = self.invocation;
        let is_milestone =
            git::is_milestone(arguments) || !self.texts(Behaviour::Switches).is_empty();
        let lines = command.is_heard.then(|| self.given(Behaviour::Prints)).flatten();
        let ending = |line: &str| if line.ends_with('\n') { "" } else { "\n" };
        let items = self.given(Behaviour::Each);
        let script = Some(self.texts(Behaviour::Script)).filter(|words| !words.is_empty());
        Outcome {
            milestone: is_milestone.then_some(position),
            prints: lines.map(|lines| lines.iter().flat_map(|line| [line, ending(line)]).collect()),
            repeats: items.is_some(),
            children: self
                .commands(items)
                .into_iter()
                .map(Child::Words)
                .chain(script.map(Child::Script))
                .collect(),
            dir: (*dir != command.dir).then(|| Rc::clone(dir)),
        }
    }

    fn commands(&self, items: Option<Vec<String>>) -> Vec<Vec<String>> {
        let words = self.texts(Behaviour::Runs);
        let has_lists = self.invocation.arguments.has_word_lists();
        let commands =
            words.split(|word| has_lists && word == END_OF_WORDS).filter(|it| !it.is_empty());
        let Some(mut items) = items else { return commands.map(<[String]>::to_vec).collect() };
        let placeholder = self.texts(Behaviour::Placeholder).concat();
        if placeholder.is_empty() {
            return commands.map(|words| [words, &items].concat()).collect();
        }
        let size: usize = words.iter().map(|word| word.len() + 1).sum();
        if items.is_empty()
            || items.len() > MOST_ITEMS
            || size * items.iter().map(String::len).sum::<usize>() > 1 << 26
        {
            items = vec![HOLE.to_owned()];
        }
        let filled = |words: &[String], item| {
            words.iter().map(|it| it.replace(&placeholder, item)).collect()
        };
        commands.flat_map(|words| items.iter().map(move |item| filled(words, item))).collect()
    }

    fn effects(&self) -> Vec<(String, Kind)> {
        let content = std::cell::LazyCell::new(|| -> Rc<str> {
            self.given(Behaviour::Content).map_or(HOLE.into(), |content| content.concat().into())
        });
        let mut effects: Vec<_> =
            self.paths(Behaviour::Reads).map(|path| (path, Kind::Read)).collect();
        effects.extend(
            self.paths(Behaviour::Writes).map(|path| (path, Kind::Write(Rc::clone(&content)))),
        );
        effects.extend(
            self.paths(Behaviour::Appends).map(|path| (path, Kind::Append(Rc::clone(&content)))),
        );

        let recursive = self.program.does(Behaviour::Recursive);
        let is_recursive = recursive.is_some_and(|expr| self.answers.truth(expr) != Some(false));
        effects.extend(self.paths(Behaviour::Deletes).map(|path| {
            // What a search finds may be anywhere below where it starts.
            let is_recursive = is_recursive || path.contains(FOUND);
            (path, Kind::Delete { is_recursive, is_moved: false })
        }));

        for behaviour in [Behaviour::Copies, Behaviour::Moves] {
            let sources: Vec<String> = self.paths(behaviour).collect();
            let Some(to) = sources.first().and_then(|_| self.paths(Behaviour::To).next()) else {
                continue;
            };
            let is_folder = sources.len() > 1 || to.ends_with('/') || self.is_folder(&to, true);
            for source in sources {
                let name = path::file_name(source.trim_end_matches('/'));
                let target = if is_folder { [&to, "/", name].concat() } else { to.clone() };
                effects.push(match self.is_folder(&target, true) {
                    // A folder that lands on another replaces some of its files.
                    true => ([&target, "/", FOUND].concat(), Kind::Write(HOLE.into())),
                    false => (target, Kind::Copy(source.clone())),
                });
                let kind = match behaviour {
                    Behaviour::Copies => Kind::Read,
                    _ => Kind::Delete {
                        is_recursive: self.is_folder(&source, false),
                        is_moved: true,
                    },
                };
                effects.push((source, kind));
            }
        }
        effects
    }

    fn is_folder(&self, path: &str, follows_link: bool) -> bool {
        let real = self.world.resolve(path, follows_link);
        let mut made = self.folders.range(real.clone()..).take_while(|it| it.starts_with(&real));
        made.any(|it| is_within(it, &real))
            || partial::is_known(path) && self.world.machine.entry(&real) == Some(Entry::Dir)
    }
}
