//! One Markdown file, and the folders that its paths may start from.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::evidence::is_common;
use super::{Target, relative};
use crate::base::{path, words};
use crate::lint::Context;
use crate::lint::inventory::{File, Place, Role, SKILL_FILE};
use crate::parse::markdown::{Block, BlockKind, Markdown};
use crate::workspace::{Source, Workspace};

/// What a skill keeps in these is copied elsewhere or describes somewhere else.
const SAMPLES: &[&str] = &["asset", "example", "sample", "template"];

/// The most names that are searched for one like a missing name.
pub const MAX_NEIGHBOURS: usize = 500;

/// The most bytes of bullets, numbers and emphasis that can start an entry.
const MAX_MARKUP: usize = 64;

const MAX_COLUMNS: usize = 64;

pub struct Page<'a> {
    pub context: &'a Context<'a>,
    pub workspace: &'a Workspace,
    pub file: &'a File,
    pub source: &'a Source,
    pub text: &'a str,
    pub dir: &'a str,
    /// The folder of the skill that it belongs to.
    pub skill: Option<&'a str>,
    /// Every folder above the file, nearest first, and then above each link to it.
    pub bases: Vec<&'a str>,
    /// Whether it is about this repository. Other pages are portable: a plugin's text, say, is
    /// about whichever repository it is used in.
    pub is_local: bool,
}

/// The list, or the column of a table, in which something starts an entry.
pub type Series = (usize, usize);

impl<'a> Page<'a> {
    /// `None` for a file that is not Markdown.
    pub fn new(context: &'a Context<'a>, file: &'a File) -> Option<Self> {
        if file.role == Role::Stray || !path::is_markdown(&file.path) {
            return None;
        }
        let source = file.source(context.workspace);
        let mut seen = FxHashSet::default();
        let bases = file.paths().flat_map(path::ancestors);
        let bases = bases.filter(|&dir| file.aliases.is_empty() || seen.insert(dir)).collect();
        let skill = matches!(file.role, Role::Skill | Role::SkillResource)
            .then(|| context.inventory.skill_of(&file.path))
            .flatten();
        Some(Self {
            context,
            workspace: context.workspace,
            file,
            source,
            text: source.text(),
            dir: path::parent(&file.path),
            skill: skill.map(|skill| path::parent(&skill.path)),
            bases,
            is_local: file.role == Role::Other
                || matches!(file.place, Place::Project | Place::Adopted)
                    && !file.home.split('/').any(|dir| matches!(dir, "template" | "templates"))
                    && !skill.is_some_and(|skill| is_published(context, skill)),
        })
    }

    pub fn markdown(&self) -> &'a Markdown {
        self.source.markdown()
    }

    /// Whether it tells how the repository is, and not what to do in it.
    pub fn describes_repository(&self) -> bool {
        self.is_local && matches!(self.file.role, Role::Instructions | Role::Other)
    }

    pub fn is_resource(&self) -> bool {
        self.file.role == Role::SkillResource
    }

    pub fn is_sample(&self) -> bool {
        let own = self.skill.and_then(|skill| path::below(&self.file.path, skill));
        own.is_some_and(|own| SAMPLES.iter().any(|it| own.to_ascii_lowercase().contains(it)))
    }

    /// Splits off a leading variable that stands for a known folder. `None` for any other variable.
    pub fn anchor<'t>(&self, written: &'t str) -> Option<(Option<&'a str>, &'t str)> {
        if !written.starts_with(['$', '{']) {
            return Some((None, written));
        }
        let (variable, rest) = written.split_once('/')?;
        let home = self.file.home.as_str();
        let base = match variable.trim_matches(['$', '{', '}', '"']) {
            "CLAUDE_SKILL_DIR" | "baseDir" => self.skill?,
            "CLAUDE_PLUGIN_ROOT" | "PLUGIN_ROOT" if self.file.place == Place::Plugin => home,
            "CLAUDE_PROJECT_DIR" if self.is_local => home,
            _ => return None,
        };
        Some((Some(base), rest))
    }

    pub fn find(&self, base: &str, written: &str) -> Option<String> {
        self.workspace.find(&path::resolve(base, written)?)
    }

    /// Whether a code span that looks like a command is the path of a file with spaces in it.
    pub fn is_spaced_path(&self, code: &str) -> bool {
        code.split_once(' ').is_some_and(|(first, _)| first.contains('/'))
            && self.bases.iter().any(|base| self.find(base, code).is_some())
    }

    /// Whether `path` may be there in one clone and not in the next. Each person makes their own
    /// local settings and logs, and git may be told to ignore them outside the repository.
    pub fn is_untracked(&self, path: &str) -> bool {
        let name = path::file_name(path);
        let is_personal =
            name.contains(".local.") || name.starts_with(".env") && !name.ends_with("ample");
        is_personal || name.ends_with(".log") || self.workspace.is_beyond_tree(path)
    }

    /// `written` in the letter case of what is there.
    pub fn recased(&self, base: &str, written: &str) -> Option<String> {
        let wanted = path::resolve(base, written)?;
        let actual = self.workspace.tree().in_any_case(&wanted)?;
        let mut names = actual.rsplit('/');
        let mut parts: Vec<_> = (written.rsplit('/'))
            .map(|part| if matches!(part, "" | "." | "..") { Some(part) } else { names.next() })
            .collect::<Option<_>>()?;
        parts.reverse();
        Some(parts.join("/")).filter(|it| it.eq_ignore_ascii_case(written) && it != written)
    }

    /// The verdict on `written`, which should have led to `wanted`.
    pub fn missing(&self, written: &str, wanted: &str) -> Target {
        let tree = self.workspace.tree();
        let (dir, name) = (path::parent(wanted), path::file_name(wanted));
        let near = Some(tree.below(dir)).filter(|it| it.len() <= MAX_NEIGHBOURS);
        let near = near.into_iter().flatten().filter_map(|it| path::below(&it.path, dir));
        let respelt = words::nearest(
            name,
            near.filter(|it| {
                !it.contains('/') && (dir != self.dir || *it != path::file_name(&self.file.path))
            }),
        )
        .and_then(|nearest| Some(written.strip_suffix(name)?.to_owned() + nearest));
        let moved = || {
            let base = self
                .bases
                .iter()
                .find(|it| path::resolve(it, written).as_deref() == Some(wanted))?;
            Some(relative(base, self.namesake(written)?))
        };
        Target::missing(Some(wanted), respelt.or_else(moved).as_deref())
    }

    /// The one file in the repository that has the name of `written`.
    pub fn namesake(&self, written: &str) -> Option<&'a str> {
        let name = Some(path::file_name(written))
            .filter(|it| extension(it).is_some() && !is_common(it))?;
        let mut files = self.workspace.tree().ending_in(name);
        files.next().filter(|_| files.next().is_none())
    }

    /// The series in which only markup comes between the start of an entry and `offset`.
    pub fn series_led_by(&self, offset: usize) -> Option<Series> {
        let is_entry = |block: &&Block| matches!(block.kind, BlockKind::Item | BlockKind::Cell);
        let entry = self.markdown().blocks_at(offset).find(is_entry)?;
        let before = &self.text[entry.extent.start()..offset];
        if before.len() > MAX_MARKUP || before.contains(char::is_alphabetic) {
            return None;
        }
        let holder = self.markdown().parent(entry)?;
        if entry.kind == BlockKind::Item {
            return Some((holder.extent.start(), 0));
        }
        let column = self
            .markdown()
            .children(holder)
            .take(MAX_COLUMNS)
            .position(|it| it.extent == entry.extent)?;
        Some((self.markdown().parent(holder)?.extent.start(), column))
    }

    /// Where `part`, a slice of the text, is.
    pub fn range_of(&self, part: &str) -> Range<usize> {
        words::range_in(self.text, part)
    }
}

/// Whether a project's skill is a copy of one that is made for others: it has a licence of its own,
/// or the repository also hands it out.
fn is_published(context: &Context<'_>, skill: &File) -> bool {
    let (workspace, dir) = (context.workspace, path::parent(&skill.path));
    let has = |name| workspace.tree().kind(&path::join(dir, name)).is_some();
    let offered = path::join(&skill.home, &format!("skills/{}/{SKILL_FILE}", path::file_name(dir)));
    ["LICENSE", "LICENSE.txt", "LICENSE.md"].into_iter().any(has)
        || workspace.open(&skill.path).frontmatter().is_some_and(|it| it.get("license").is_some())
        || skill.place == Place::Project
            && offered != skill.path
            && context.inventory.get(&offered).is_some_and(|it| it.place != Place::Adopted)
}

/// What follows the last dot of a file's name, if that looks like a type of file.
pub fn extension(path: &str) -> Option<&str> {
    let (stem, extension) = path::file_name(path).rsplit_once('.')?;
    let is_type = extension.starts_with(|c: char| c.is_ascii_alphabetic())
        && extension.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && (extension.len() <= 3 || !extension.contains(|c: char| c.is_ascii_uppercase()));
    let is_version = extension == "x" && stem.ends_with(char::is_numeric);
    (is_type && !is_version && !stem.is_empty()).then_some(extension)
}
