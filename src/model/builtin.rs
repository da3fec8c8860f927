//! Every fact and function of the language. The checker, the evaluator, the editor and the manual
//! all read this one list.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr, VariantArray};

use super::Event::{Command, Launch, Prompt, Read, Start, Stop, Tool, Write};
use super::Events::{self, After, All, Only, Pure};
use super::Kind;
use super::Type::{self, Any, Bool, Glob, Int, Path, Regex, Text};

/// What finding a value out takes. The hook tries cheaper terms first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cost {
    Free,
    Disk,
    Process,
}

#[derive(Debug)]
pub struct Signature {
    /// `None` for a fact, which takes no brackets.
    pub params: Option<Vec<Type>>,
    /// How many arguments it takes at least and at most. Extra ones repeat the last parameter.
    pub arity: (usize, usize),
    /// `any` stands for the item type of the first argument.
    pub result: Type,
}

fn fact(result: Type) -> Signature {
    Signature { params: None, arity: (0, 0), result }
}

fn function<const N: usize>(params: [Type; N], result: Type) -> Signature {
    Signature { params: Some(params.into()), arity: (N, N), result }
}

fn variadic(param: Type, result: Type) -> Signature {
    Signature { arity: (1, usize::MAX), ..function([param], result) }
}

fn of_mark() -> Signature {
    Signature { arity: (1, 2), ..function([Type::reference(Kind::Mark), Text], Int) }
}

fn list(item: Type) -> Type {
    Type::list(item)
}

const COMMAND: Events = Only(&[Command]);
const FILE: Events = Only(&[Write, Read]);
const WRITE: Events = Only(&[Write]);

macro_rules! builtins {
    ($(#[doc = $doc:literal] $variant:ident = $name:literal, $events:expr, $cost:ident, $signature:expr;)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[derive(Display, EnumString, IntoStaticStr, VariantArray)]
        pub enum Builtin {
            $(#[doc = $doc] #[strum(to_string = $name)] #[serde(rename = $name)] $variant,)+
        }

        impl Builtin {
            pub fn docs(self) -> &'static str {
                match self { $(Self::$variant => $doc.trim_ascii_start(),)+ }
            }

            pub fn events(self) -> Events {
                match self { $(Self::$variant => $events,)+ }
            }

            pub fn cost(self) -> Cost {
                match self { $(Self::$variant => Cost::$cost,)+ }
            }

            pub fn signature(self) -> Signature {
                match self { $(Self::$variant => $signature,)+ }
            }
        }
    };
}

builtins! {
    /// The program's name, without its folder.
    CmdProgram = "cmd.program", COMMAND, Free, fact(Text);
    /// The words that are neither options nor their values.
    CmdOperands = "cmd.operands", COMMAND, Free, fact(list(Text));
    /// The programs whose output this command takes in, by a pipe or a substitution.
    CmdFedBy = "cmd.fed-by", COMMAND, Free, fact(list(Text));
    /// Whether any of these options is given.
    CmdHas = "cmd.has", COMMAND, Free, variadic(Text, Bool);
    /// The last value given to any of these options, or `""`.
    CmdValue = "cmd.value", COMMAND, Free, variadic(Text, Text);
    /// Every value given to any of these options.
    CmdValues = "cmd.values", COMMAND, Free, variadic(Text, list(Text));
    /// What the line sets this environment variable to, or `""`.
    CmdEnv = "cmd.env", COMMAND, Free, function([Text], Text);
    /// The text on the command's standard input, from a heredoc or a pipe.
    CmdInput = "cmd.input", COMMAND, Free, fact(Text);
    /// The words from the first operand on, options included.
    CmdWords = "cmd.words", COMMAND, Free, fact(list(Text));
    /// The operands as the files that they name.
    CmdPaths = "cmd.paths", COMMAND, Disk, fact(list(Path));
    /// The folder that the command runs in.
    CmdDir = "cmd.dir", COMMAND, Disk, fact(Path);

    /// The branch of the repository acted on, at that point of the line.
    GitBranch = "git.branch", All, Disk, fact(Text);
    /// Whether that branch has a commit yet.
    GitHasCommits = "git.has-commits", All, Disk, fact(Bool);
    /// The top folder of that repository's checkout.
    GitRoot = "git.root", All, Disk, fact(Path);
    /// The paths that a `git checkout` overwrites.
    GitCheckoutPaths = "git.checkout.paths", COMMAND, Disk, fact(list(Text));
    /// The branches that a push updates or deletes.
    GitPushRefs = "git.push.refs", COMMAND, Disk, fact(list(Text));
    /// The first line of the commit's message.
    GitCommitSubject = "git.commit.subject", COMMAND, Disk, fact(Text);
    /// The commit's whole message.
    GitCommitMessage = "git.commit.message", COMMAND, Disk, fact(Text);
    /// The paths that the commit will change.
    GitCommitFiles = "git.commit.files", COMMAND, Process, fact(list(Path));
    /// The lines that the commit will add to one of its files.
    GitCommitAdded = "git.commit.added", COMMAND, Process, function([Path], Text);

    /// The file, relative to the checkout that holds it.
    FilePath = "file.path", FILE, Free, fact(Path);
    /// What the file will hold.
    FileContent = "file.content", WRITE, Disk, fact(Text);
    /// The text that is put in.
    FileAdded = "file.added", WRITE, Free, fact(Text);
    /// Whether nothing is at that path yet.
    FileIsNew = "file.is-new", WRITE, Disk, fact(Bool);
    /// Whether it gets its content from another file, by a copy or a move.
    FileIsCopy = "file.is-copy", WRITE, Free, fact(Bool);
    /// Whether the file is deleted or moved away.
    FileDeleted = "file.deleted", WRITE, Free, fact(Bool);
    /// Whether the file is moved away, and so not lost.
    FileMoved = "file.moved", WRITE, Free, fact(Bool);
    /// Whether all that is below the path goes with it.
    FileRecursive = "file.recursive", WRITE, Free, fact(Bool);

    /// The name of the subagent.
    LaunchAgent = "launch.agent", Only(&[Launch]), Free, fact(Text);
    /// What the subagent is told.
    LaunchPrompt = "launch.prompt", Only(&[Launch]), Free, fact(Text);
    /// Whether the subagent gets a worktree of its own.
    LaunchIsolated = "launch.isolated", Only(&[Launch]), Free, fact(Bool);
    /// The tool's name, as the host gives it.
    ToolName = "tool.name", Only(&[Tool, Command, Write, Read, Launch]), Free, fact(Text);
    /// The user's message.
    PromptText = "prompt.text", Only(&[Prompt]), Free, fact(Text);
    /// Why the conversation starts.
    StartSource = "start.source", Only(&[Start]), Free,
        fact(Type::one_of(&["startup", "resume", "clear", "compact", "fork"]));
    /// The agent's last message of the turn.
    ReplyText = "reply.text", Only(&[Stop]), Free, fact(Text);
    /// Whether the result proves that this succeeded.
    Ok = "ok", After, Free, fact(Bool);
    /// What a tool call said if it failed, or `""`.
    Error = "error", After, Free, fact(Text);
    /// Notes the call and this error in the user's store of failures, and says whether it could.
    RecordFailure = "record-failure", After, Disk, function([Text], Bool);
    /// The stored remedy for one of these commands that best fits these details, or `""`.
    Remedy = "remedy", All, Disk, function([list(Text), list(Text)], Text);

    /// The host that the agent runs in.
    Host = "host", All, Free, fact(Type::of_enum::<crate::host::Host>());
    /// The project's folder. Each of its worktrees counts.
    ProjectRoot = "project.root", All, Free, fact(Path);
    /// The folder for temporary files.
    Temp = "temp", All, Free, fact(Path);
    /// Text that cannot be known.
    Unknown = "unknown", All, Free, fact(Text);
    /// Whether something is at this path.
    Exists = "exists", All, Disk, function([Path], Bool);
    /// The text of a file, or `""` if there is none.
    ReadFile = "read", All, Disk, function([Path], Text);
    /// The project's files that match a glob.
    Files = "files", All, Disk, function([Glob], list(Path));
    /// What the user set with `forge flag`, or `""`.
    Flag = "flag", All, Disk, function([Text], Text);
    /// Whether a shell command exits with 0 in the repository acted on, within so many seconds.
    Succeeds = "succeeds", All, Process, Signature { arity: (1, 2), ..function([Text, Int], Bool) };

    /// How often a mark was recorded in this turn, under a key if one is given.
    TurnCount = "turn.count", All, Disk, of_mark();
    /// The position of a mark's last record in this turn, or 0.
    TurnLast = "turn.last", All, Disk, of_mark();
    /// How often a mark was recorded in this conversation, under a key if one is given.
    SessionCount = "session.count", All, Disk, of_mark();
    /// The position of a mark's last record in this conversation, or 0.
    SessionLast = "session.last", All, Disk, of_mark();

    /// How many items a list has.
    Count = "count", Pure, Free, function([list(Any)], Int);
    /// The first so many items of a list. A negative number leaves off that many at the end.
    Take = "take", Pure, Free, function([list(Any), Int], list(Any));
    /// A list without its first so many items. A negative number keeps that many at the end.
    Skip = "skip", Pure, Free, function([list(Any), Int], list(Any));
    /// The first text of a list, or `""`.
    First = "first", Pure, Free, function([list(Text)], Text);
    /// The last text of a list, or `""`.
    Last = "last", Pure, Free, function([list(Text)], Text);
    /// A list without the items that are known to be this text.
    Without = "without", Pure, Free, function([list(Text), Text], list(Text));
    /// The items that are known to start with a prefix, without it.
    Prefixed = "prefixed", Pure, Free, function([list(Text), Text], list(Text));
    /// For each of these folders, a file somewhere below it whose name is not known.
    Below = "below", Pure, Free, function([list(Text)], list(Text));
    /// The items of a list, with a separator between them.
    Join = "join", Pure, Free, function([list(Any), Text], Text);
    /// The lines of a text.
    Lines = "lines", Pure, Free, function([Text], list(Text));
    /// The pieces of a text between separators.
    Split = "split", Pure, Free, function([Text, Text], list(Text));
    /// The pieces of a text between white space.
    Words = "words", Pure, Free, function([Text], list(Text));
    /// A text in lower case.
    Lower = "lower", Pure, Free, function([Text], Text);
    /// The first group of a regex's first match (all of it if it has no group), or `""`.
    Capture = "capture", Pure, Free, function([Text, Regex], Text);
    /// The number that a text spells, or 0.
    ParseInt = "int", Pure, Free, function([Text], Int);
}

impl Builtin {
    pub const ALL: &[Self] = <Self as VariantArray>::VARIANTS;

    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl Builtin {
    /// Whether it asks what marks have recorded.
    pub fn is_remembered(self) -> bool {
        matches!(self, Self::TurnCount | Self::TurnLast | Self::SessionCount | Self::SessionLast)
    }
}
