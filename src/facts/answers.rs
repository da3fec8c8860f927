//! The value of each fact, worked out only when a guard asks.

use std::cell::{Cell, OnceCell};
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value as Json;

use super::effect::{Files, Kind};
use super::git::{Commit, Git};
use super::{Act, Call, Invocation, Phase, Step, World};
use crate::base::{partial, path};
use crate::eval::{Facts, Place, Value, evaluate};
use crate::host::Host;
use crate::model::{Builtin, Expr};
use crate::shell::absolute;

/// How long `succeeds` waits, unless it is told.
const USUAL_SECONDS: u64 = 60;

/// The facts of one occurrence. Flags and marks are unknown here.
pub struct Answers<'a> {
    pub(super) world: &'a World<'a>,
    call: &'a Call,
    pub(super) log: &'a [Step],
    pub(super) position: usize,
    /// Set to see only the options that follow the program, or one of its subcommands.
    level: Option<usize>,
    git: OnceCell<Git>,
    pushed: OnceCell<Vec<String>>,
    commit: OnceCell<Option<Commit>>,
    output: Cell<Option<String>>,
}

impl<'a> Answers<'a> {
    pub(super) fn new(
        world: &'a World<'a>,
        call: &'a Call,
        log: &'a [Step],
        position: usize,
    ) -> Self {
        let (git, pushed, commit, output) = Default::default();
        Self { world, call, log, position, level: None, git, pushed, commit, output }
    }

    pub(super) fn at_level(self, level: usize) -> Self {
        Self { level: Some(level), ..self }
    }

    /// The facts of an earlier step.
    pub(super) fn at(&self, position: usize) -> Self {
        Self::new(self.world, self.call, self.log, position)
    }

    /// The occurrence in a line, for people.
    pub fn describe(&self) -> String {
        match self.step() {
            Step::Whole(event) => format!("{event} {}", self.call.tool).trim_end().to_owned(),
            Step::File(effect) => effect.describe(),
            Step::Command(invocation) => {
                let words = invocation.command.words.iter().map(|word| {
                    let word = partial::shown(word);
                    let is_plain = !word.is_empty()
                        && !word.contains(|c: char| c.is_whitespace() || c.is_control());
                    if is_plain { word.into_owned() } else { format!("{word:?}") }
                });
                format!("run {}", words.collect::<Vec<_>>().join(" "))
            }
        }
    }

    /// The last output of a `succeeds` that did not, since this was last called.
    pub fn take_output(&self) -> Option<String> {
        self.output.take()
    }

    /// The value of a program's field, as partly known texts.
    pub(super) fn texts(&self, expr: &Expr) -> Vec<String> {
        let text = |value: Value<'_>| match value {
            Value::Path(place) => place.absolute.clone(),
            Value::Text(text) => text.into_owned(),
            other => other.partial().to_owned(),
        };
        match evaluate(expr, self) {
            Value::List(items) => items.into_iter().map(text).collect(),
            other => vec![text(other)],
        }
    }

    pub(super) fn truth(&self, expr: &Expr) -> Option<bool> {
        evaluate(expr, self).truth()
    }

    pub(super) fn step(&self) -> &'a Step {
        &self.log[self.position]
    }

    pub(super) fn files(&self) -> Files<'a> {
        // Once the call is over, the disk has all of its changes.
        let done = if self.call.phase == Phase::Before { &self.log[..self.position] } else { &[] };
        Files { world: self.world, done }
    }

    pub(super) fn is_over(&self) -> bool {
        self.call.phase != Phase::Before
    }

    /// The folder that the step acts in.
    pub(super) fn dir(&self) -> &'a str {
        match self.step() {
            Step::Whole(_) => &self.call.cwd,
            Step::Command(invocation) => &invocation.dir,
            Step::File(effect) => path::parent(&effect.place.absolute),
        }
    }

    fn path(&self, path: &str) -> Value<'static> {
        Value::Path(Arc::new(self.world.locate(path, false)))
    }

    fn folder(&self, path: &str) -> Value<'static> {
        let place = self.world.place(self.world.resolve(path, true), true);
        Value::Path(Arc::new(Place { is_recursive: false, ..place }))
    }

    fn of_command(
        &self,
        it: &Invocation,
        builtin: Builtin,
        args: &[Value<'_>],
    ) -> Option<Value<'static>> {
        let Invocation { command, arguments, dir } = it;
        let (names, options) =
            (args.iter().map(Value::partial).collect::<Vec<_>>(), arguments.options(self.level));
        Some(match builtin {
            Builtin::CmdProgram => Value::word(&arguments.program),
            Builtin::CmdOperands => Value::words(&arguments.operands),
            Builtin::CmdWords => Value::words(&command.words[arguments.first_operand..]),
            Builtin::CmdFedBy => Value::words(&command.fed_by),
            Builtin::CmdHas => Value::Bool(options.has(&names)),
            Builtin::CmdValue => Value::word(options.value(&names).unwrap_or_default()),
            Builtin::CmdValues => Value::words(options.values(&names)),
            Builtin::CmdEnv => Value::word(it.env(args.first()?.text()?).unwrap_or_default()),
            Builtin::CmdInput => Value::word(&*command.input),
            Builtin::CmdPaths => Value::List(
                arguments.own_operands().iter().map(|it| self.path(&absolute(dir, it))).collect(),
            ),
            Builtin::CmdDir => self.folder(dir),
            Builtin::GitCheckoutPaths => Value::words(self.checkout_paths(it)),
            Builtin::GitPushRefs => {
                Value::words(self.pushed.get_or_init(|| self.push_refs(it, self.git())).clone())
            }
            Builtin::GitCommitMessage => Value::word(self.commit_message(it, self.git())),
            Builtin::GitCommitSubject => {
                Value::word(self.commit_message(it, self.git()).lines().next().unwrap_or_default())
            }
            Builtin::GitCommitFiles => {
                Value::List(self.commit(it)?.files().map(|file| self.path(&file)).collect())
            }
            Builtin::GitCommitAdded => {
                Value::word(self.commit(it)?.added(&self.file(args.first()?)?, self.files())?)
            }
            _ => return None,
        })
    }

    fn of_file(&self, builtin: Builtin) -> Option<Value<'static>> {
        let effect = self.step().effect()?;
        let deletion = |test: fn(bool, bool) -> bool| {
            Value::Bool(
                matches!(effect.kind, Kind::Delete { is_recursive, is_moved } if test(is_recursive, is_moved)),
            )
        };
        Some(match builtin {
            Builtin::FilePath => Value::Path(Arc::clone(&effect.place)),
            Builtin::FileContent
                if self.is_over() && !matches!(effect.kind, Kind::Delete { .. }) =>
            {
                Value::word(self.files().text(&self.world.resolve(&effect.place.absolute, true)))
            }
            Builtin::FileContent => Value::word(self.files().content(effect)),
            Builtin::FileAdded => Value::word(self.files().added(effect)),
            // Afterwards, there is no telling what was there.
            Builtin::FileIsNew if self.is_over() => match effect.kind {
                Kind::Edit { .. } | Kind::Delete { .. } => Value::Bool(false),
                _ => return None,
            },
            Builtin::FileIsNew => Value::Bool(!self.files().existed(&effect.place.absolute)?),
            Builtin::FileIsCopy => Value::Bool(match &effect.kind {
                Kind::Edit { from, .. } => {
                    *from != self.world.resolve(&effect.place.absolute, true)
                }
                kind => matches!(kind, Kind::Copy(_)),
            }),
            Builtin::FileDeleted => deletion(|_, _| true),
            Builtin::FileMoved => deletion(|_, is_moved| is_moved),
            Builtin::FileRecursive => deletion(|is_recursive, _| is_recursive),
            _ => return None,
        })
    }

    fn of_call(&self, builtin: Builtin, args: &[Value<'_>]) -> Option<Value<'static>> {
        let machine = self.world.machine;
        Some(match (builtin, &self.call.act) {
            (Builtin::ToolName, _) => self.call.tool.clone().into(),
            (Builtin::LaunchAgent, Act::Launch { agent: text, .. })
            | (Builtin::LaunchPrompt, Act::Launch { prompt: text, .. })
            | (Builtin::PromptText, Act::Prompt { text })
            | (Builtin::StartSource, Act::Start { source: text })
            | (Builtin::ReplyText, Act::Stop { reply: text }) => text.clone().into(),
            (Builtin::LaunchIsolated, Act::Launch { isolated, .. }) => Value::Bool(*isolated),
            (Builtin::Ok, _) => Value::Bool(self.is_ok()?),
            (Builtin::GitBranch, _) => Value::word(&self.git().head.branch),
            (Builtin::GitHasCommits, _) => Value::Bool(self.has_commits(self.git())?),
            (Builtin::GitRoot, _) => self.folder(self.git().top()?),
            (Builtin::ProjectRoot, _) => {
                Value::Path(Arc::new(self.world.place(self.world.root.to_owned(), false)))
            }
            (Builtin::Host, _) => self.world.host?.to_string().into(),
            (Builtin::Temp, _) => Value::Path(self.world.temp()),
            (Builtin::Exists, _) => Value::Bool(self.files().exists(&self.file(args.first()?)?)?),
            (Builtin::ReadFile, _) => Value::word(self.files().text(&self.file(args.first()?)?)),
            (Builtin::Files, _) => {
                let Value::Glob(glob) = args.first()? else { return None };
                let folder = crate::base::leading_folders(glob.as_str());
                let below = machine
                    .walk(&self.world.named(folder))
                    .into_iter()
                    .map(|it| path::join(folder, &it));
                let mut files: Vec<String> = below.filter(|file| glob.matches(file)).collect();
                files.sort_unstable();
                Value::words(files)
            }
            (Builtin::Succeeds, _) => {
                let seconds = args
                    .get(1)
                    .and_then(Value::int)
                    .map_or(USUAL_SECONDS, |it| it.max(0).unsigned_abs());
                let finished = machine.run(
                    &self.workplace()?,
                    args.first()?.text()?,
                    Duration::from_secs(seconds),
                );
                if finished.ok != Some(true) {
                    self.output.set(Some(finished.output));
                }
                Value::Bool(finished.ok?)
            }
            _ => return None,
        })
    }

    /// The file that a guard names, with no link in its path.
    fn file(&self, path: &Value<'_>) -> Option<String> {
        let named = match path {
            Value::Unknown => return None,
            Value::Path(place) => place.absolute.clone(),
            _ if path.partial().starts_with("~/") => self.world.named(path.partial()),
            _ => absolute(&self.checkout(), path.partial()),
        };
        Some(self.world.resolve(&named, true))
    }

    /// The project's folder in the checkout that the step acts in, or else the project's own.
    fn checkout(&self) -> String {
        let place = self.world.place(self.world.resolve(self.dir(), true), true);
        let folder = match place.relative.as_deref() {
            Some(".") => Some(place.absolute.as_str()),
            Some(relative) => {
                place.absolute.strip_suffix(relative).map(|it| it.trim_end_matches('/'))
            }
            None => None,
        };
        folder.unwrap_or(self.world.root).to_owned()
    }

    /// Where `succeeds` runs: in the project, unless the step acts on another repository.
    fn workplace(&self) -> Option<String> {
        let (checkout, git) = (self.checkout(), self.git());
        match git.top() {
            Some(top) if !crate::eval::is_within(&checkout, top) => Some(top.to_owned()),
            _ => partial::is_known(self.dir()).then_some(checkout),
        }
    }

    fn is_ok(&self) -> Option<bool> {
        let Phase::After(Some(ok)) = self.call.phase else { return None };
        let is_decisive = match self.step() {
            Step::Whole(_) => return Some(ok),
            Step::Command(invocation) => invocation.command.is_decisive,
            Step::File(effect) => effect.is_decisive,
        };
        // A failure is pinned on a command only if there is no other to blame.
        let suspects = self
            .log
            .iter()
            .filter_map(Step::invocation)
            .filter(|it| it.command.is_decisive && it.arguments.program != "cd");
        let mut sites = suspects.map(|it| it.command.site);
        let is_proved = sites.next().is_none_or(|first| ok || sites.all(|site| site == first));
        (is_decisive && is_proved).then_some(ok)
    }

    fn git(&self) -> &Git {
        self.git.get_or_init(|| self.follow_git())
    }

    fn commit(&self, invocation: &Invocation) -> Option<&Commit> {
        self.commit.get_or_init(|| self.plan_commit(invocation, self.git())).as_ref()
    }
}

impl Invocation {
    pub(super) fn env(&self, name: &str) -> Option<&str> {
        self.command.env.iter().rfind(|(known, _)| known == name).map(|(_, value)| value.as_str())
    }
}

impl Facts for Answers<'_> {
    fn host(&self) -> Option<Host> {
        self.world.host
    }

    fn ask(&self, builtin: Builtin, args: &[Value<'_>]) -> Value<'static> {
        let own = match self.step() {
            Step::Whole(_) => None,
            Step::Command(invocation) => self.of_command(invocation, builtin, args),
            Step::File(_) => self.of_file(builtin),
        };
        own.or_else(|| self.of_call(builtin, args)).unwrap_or_default()
    }

    fn command_is(&self, words: &[String]) -> Option<bool> {
        self.step().invocation()?.arguments.is(words, self.world)
    }

    fn tool_input(&self, keys: &[String]) -> Value<'static> {
        let field = keys.iter().try_fold(&self.call.input, |json, key| match json {
            Json::Array(items) => items.get(key.parse::<usize>().ok()?),
            _ => json.get(key),
        });
        match field {
            None | Some(Json::Null) => String::new().into(),
            Some(Json::String(text)) => text.clone().into(),
            Some(other) => other.to_string().into(),
        }
    }
}
