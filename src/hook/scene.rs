//! One event of a call, as guards and marks see it.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::Recall;
use crate::base::partial;
use crate::eval::{Facts, Value, evaluate};
use crate::facts::{Answers, Call, Occurrence, Phase, World};
use crate::host::Host;
use crate::model::{Builtin, Event, Expr, Trigger};
use crate::table::{Row, Test};

/// One occurrence, with all that can be asked about it.
pub(super) struct Scene<'a> {
    pub answers: Answers<'a>,
    pub trigger: Trigger,
    program: Option<&'a str>,
    /// The values that gates have asked about, by how the table writes them.
    subjects: RefCell<FxHashMap<&'a str, Value<'static>>>,
    /// What `cmd is` has come to, since many guards are about the same few commands.
    commands: RefCell<FxHashMap<&'a str, Option<bool>>>,
    recall: &'a dyn Recall,
}

impl<'a> Scene<'a> {
    pub fn new(
        world: &'a World<'a>,
        call: &'a Call,
        occurrence: &'a Occurrence,
        recall: &'a dyn Recall,
    ) -> Self {
        Self {
            answers: world.facts(call, occurrence),
            trigger: Trigger { event: occurrence.event(), after: call.phase != Phase::Before },
            program: occurrence.program(),
            subjects: RefCell::default(),
            commands: RefCell::default(),
            recall,
        }
    }

    /// The rows that are for this event, and whose gates it gets through.
    pub fn candidates<T>(&self, rows: &'a [Row<'a, T>]) -> impl Iterator<Item = &'a Row<'a, T>> {
        rows.iter().filter(|row| {
            row.has(self.trigger)
                && row.gate.admits(|subject, test, key| self.may_fit(subject, test, key))
        })
    }

    fn may_fit(&self, subject: &'a str, test: Test, key: &'a str) -> bool {
        let fits = match test {
            Test::Is if self.program.is_some_and(|program| !key.starts_with(program)) => {
                Some(false)
            }
            Test::Is => *self.commands.borrow_mut().entry(key).or_insert_with(|| {
                self.command_is(&key.split(' ').map(str::to_owned).collect::<Vec<_>>())
            }),
            Test::Has => self.ask(Builtin::CmdHas, &[Value::Text(key.into())]).truth(),
            _ => {
                let mut subjects = self.subjects.borrow_mut();
                let value = subjects.entry(subject).or_insert_with(|| {
                    serde_json::from_str::<Expr>(subject)
                        .map_or(Value::Unknown, |expr| evaluate(&expr, self).into_owned())
                });
                fits(value, test, key)
            }
        };
        fits != Some(false)
    }

    pub fn is_before_tool(&self) -> bool {
        self.trigger.event.is_tool_call() && !self.trigger.after
    }

    /// The program, file, agent or tool concerned.
    pub fn subject(&self) -> String {
        let fact = match self.trigger.event {
            Event::Command => return self.program.unwrap_or_default().to_owned(),
            Event::Prompt | Event::Start | Event::Stop => return String::new(),
            Event::Read | Event::Write => Builtin::FilePath,
            Event::Launch => Builtin::LaunchAgent,
            Event::Tool => Builtin::ToolName,
        };
        self.ask(fact, &[]).render(None).into_owned()
    }

    fn remembered(&self, question: Builtin, args: &[Value<'_>]) -> Option<i64> {
        let key = match args.get(1) {
            Some(key) => Some(key.text()?),
            None => None,
        };
        Some(self.recall.memory()?.recall(question, args.first()?.text()?, key))
    }
}

impl Facts for Scene<'_> {
    fn host(&self) -> Option<Host> {
        self.answers.host()
    }

    fn ask(&self, builtin: Builtin, args: &[Value<'_>]) -> Value<'static> {
        self.recall.answer(builtin, args, &self.answers).unwrap_or_else(|| {
            if builtin.is_remembered() {
                self.remembered(builtin, args).map_or(Value::Unknown, Value::Int)
            } else {
                self.answers.ask(builtin, args)
            }
        })
    }

    fn command_is(&self, words: &[String]) -> Option<bool> {
        self.answers.command_is(words)
    }

    fn tool_input(&self, keys: &[String]) -> Value<'static> {
        self.answers.tool_input(keys)
    }
}

fn fits(value: &Value<'_>, test: Test, key: &str) -> Option<bool> {
    match (value, test) {
        (Value::List(items), _) => crate::eval::any(items.iter().map(|it| fits(it, test, key))),
        (_, Test::Matches) => value.matches_glob(key),
        (_, Test::Under) => value.is_under(key),
        (Value::Path(place), _) if !partial::is_known(&place.absolute) => None,
        (_, Test::Contains) => Some(value.text()?.contains(key)),
        _ => None,
    }
}
