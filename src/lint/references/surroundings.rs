//! What the rest of a page, and of the project, says about a path that is absent.

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::evidence::BUNDLE;
use super::mentions::{self, Mention, plain};
use super::names::is_name_part;
use super::page::{MAX_NEIGHBOURS, Page, Series, extension};
use super::wording::Stance;
use super::{Fault, Kind, Reference, Target};
use crate::base::path;
use crate::lint::Context;
use crate::lint::inventory::SKILL_FILE;

/// A page with this many invented paths is teaching by example.
const MANY_EXAMPLES: usize = 3;

const BYTES_PER_NEW_WORD: usize = 16;

/// Each part is worked out when first needed, which for most pages is never.
pub struct Surroundings<'a> {
    pub page: &'a Page<'a>,
    /// Each mention, and the path that it leads to.
    located: &'a [(Mention<'a>, Option<String>)],
    /// How many entries of each series are found, and how many are not.
    series: OnceCell<FxHashMap<Series, (usize, usize)>>,
    excuses: OnceCell<Excuses<'a>>,
    is_bundle_elsewhere: OnceCell<bool>,
    words: OnceCell<FxHashSet<&'a str>>,
}

#[derive(Default)]
struct Excuses<'a> {
    /// The paths that the page says to create, or whose content it gives.
    made: FxHashSet<&'a str>,
    /// Those, and the ones that it says may be absent.
    all: FxHashSet<&'a str>,
    /// How many of them are files in a folder.
    files: usize,
}

impl<'a> Surroundings<'a> {
    pub fn new(page: &'a Page<'a>, located: &'a [(Mention<'a>, Option<String>)]) -> Self {
        Self {
            page,
            located,
            series: OnceCell::new(),
            excuses: OnceCell::new(),
            is_bundle_elsewhere: OnceCell::new(),
            words: OnceCell::new(),
        }
    }

    pub fn is_listed_with_live(&self, mention: &Mention<'_>) -> bool {
        let series_of =
            |it: &Mention<'_>| self.page.series_led_by(self.page.range_of(it.written).start);
        let count = || {
            let mut counts = FxHashMap::<_, (usize, usize)>::default();
            for (mention, path) in self.located {
                let Some(series) = series_of(mention) else { continue };
                let (live, dead) = counts.entry(series).or_default();
                let twin = || self.page.workspace.tree().ending_in(plain(mention.written)).next();
                *(if path.is_some() || twin().is_some() { live } else { dead }) += 1;
            }
            counts
        };
        let counts = series_of(mention).and_then(|it| self.series.get_or_init(count).get(&it));
        counts
            .is_some_and(|&(live, dead)| live >= dead || live > 0 && mention.written.ends_with('/'))
    }

    /// Whether the page, or for a page about this repository any other, has `written` made.
    pub fn is_made(&self, written: &str) -> bool {
        self.excuses().made.contains(plain(written))
            || self.page.is_local && outputs(self.page.context).contains(plain(written))
    }

    /// Whether the page says that `written`, or a folder above it, may be absent.
    pub fn is_excused(&self, written: &str) -> bool {
        let mut places = std::iter::once(plain(written)).chain(path::ancestors(plain(written)));
        places.any(|place| self.excuses().all.contains(place))
    }

    pub fn is_teaching(&self) -> bool {
        !self.page.is_local && self.excuses().files >= MANY_EXAMPLES
    }

    /// Whether a skill without folders of its own speaks of them beside a repository's address.
    pub fn is_bundle_elsewhere(&self) -> bool {
        *self.is_bundle_elsewhere.get_or_init(|| {
            self.page.markdown().code_spans.iter().any(|span| {
                let parts = span.content.of(self.page.text).split_once('/');
                parts.is_some_and(|(first, rest)| {
                    BUNDLE.contains(&first) && (rest.is_empty() || rest.starts_with('*'))
                }) && self.page.is_beside_repository(span.extent.start())
            })
        })
    }

    /// The file that `written` is in the folder of another skill, which the page names.
    pub fn in_named_skill(&self, written: &str) -> Option<&'a str> {
        let read = || {
            let mut words = FxHashSet::default();
            words.reserve(self.page.text.len() / BYTES_PER_NEW_WORD);
            words.extend(self.page.text.split(|c| !is_name_part(c)).filter(|it| !it.is_empty()));
            words
        };
        let words = || self.words.get_or_init(read);
        self.page.workspace.tree().ending_in(written).take(MAX_NEIGHBOURS).find(|twin| {
            let dir = twin[..twin.len() - written.len()].trim_end_matches('/');
            words().contains(path::file_name(dir)) && self.page.find(dir, SKILL_FILE).is_some()
        })
    }

    fn excuses(&self) -> &Excuses<'a> {
        self.excuses.get_or_init(|| {
            let (page, mut excuses) = (self.page, Excuses::default());
            for (mention, _) in self.located.iter().filter(|(_, path)| path.is_none()) {
                let (written, stance) = (plain(mention.written), mention.stance(page));
                if stance == Stance::Creates {
                    excuses.made.insert(written);
                }
                if stance.hedges() && excuses.all.insert(written) {
                    excuses.files +=
                        usize::from(written.contains('/') && extension(written).is_some());
                }
            }
            excuses.made.extend(listed_files(page));
            excuses
        })
    }
}

/// A skill, agent or rule that was written for any project is wrong about most of what it names in
/// this one. `found` is its paths and tasks.
pub fn excuse_generic_advice(page: &Page<'_>, found: &mut [Reference]) {
    if !page.is_local || page.describes_repository() {
        return;
    }
    let is_bundled = |path: &str| page.skill.is_some_and(|it| path::below(path, it).is_some());
    let is_dead = |reference: &Reference| match &reference.target {
        Target::Stale(Fault::Missing { from: Some(from), .. }) => !is_bundled(from),
        _ => false,
    };
    let is_live = |reference: &Reference| {
        let is_telling = |path: &str| reference.kind == Kind::Task || path.contains('/');
        reference.location().is_some_and(|it| is_telling(&it.path) && !is_bundled(&it.path))
    };
    let distinct = |is_counted: &dyn Fn(&Reference) -> bool| {
        let counted = found.iter().filter(|it| is_counted(it));
        counted.map(|it| &page.text[it.range.clone()]).collect::<FxHashSet<_>>().len()
    };
    let dead = distinct(&is_dead);
    if dead >= MANY_EXAMPLES && dead > distinct(&is_live) {
        found.iter_mut().filter(|it| is_dead(it)).for_each(|it| it.target = Target::Unknown);
    }
}

/// The files that blocks of code are the content of, going by the comment that opens them.
fn listed_files<'a>(page: &Page<'a>) -> impl Iterator<Item = &'a str> {
    let text = page.text;
    page.markdown().code_blocks.iter().filter_map(move |block| {
        let first = block.content.of(text).lines().find(|line| !line.starts_with("#!"))?;
        let comment = first.strip_prefix("# ").or_else(|| first.strip_prefix("// "))?;
        comment.split_whitespace().next().map(plain)
    })
}

/// The paths that one of the project's own files tells an agent to create.
fn outputs<'a>(context: &Context<'a>) -> &'a FxHashSet<String> {
    context.references.outputs.get_or_init(|| {
        let pages = context.inventory.files.iter().filter_map(|file| Page::new(context, file));
        let mut outputs = FxHashSet::default();
        for page in pages.filter(|page| page.is_local && !page.is_resource()) {
            let made = mentions::find(&page, &[]).into_iter().filter(|mention| {
                mention.locate(&page).is_none() && mention.stance(&page) == Stance::Creates
            });
            outputs.extend(made.map(|mention| plain(mention.written).to_owned()));
        }
        outputs
    })
}
