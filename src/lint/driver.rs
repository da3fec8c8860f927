//! Runs every rule on every file, in parallel.

use std::panic::{self, AssertUnwindSafe};

use rayon::iter::Either;
use rayon::prelude::*;

use super::inventory::{File, Role};
use super::levels::{Levels, Selection};
use super::{Context, Lint, Survey, document, lints, references, style, suppress};
use crate::base::{Finding, RuleInfo, path};
use crate::check::Checked;
use crate::git::History;
use crate::rule;
use crate::workspace::{PROJECT_FILE, Workspace, bundled};

rule! {
    /// One of forge's rules crashed on this file.
    ///
    /// The other rules and files are still checked. This is a bug in forge: please report it with
    /// the file. Until it is fixed, turn the rule off for that file with a `lint` block.
    INTERNAL_ERROR = "internal-error", Error
}

#[derive(Debug, Default)]
pub struct Options {
    pub selection: Selection,
    /// The files and folders to report on. Empty means the whole project.
    pub paths: Vec<String>,
    pub history: Option<History>,
}

impl Options {
    fn includes(&self, path: &str) -> bool {
        self.paths.is_empty()
            || self.paths.iter().any(|asked| asked == path || path::below(path, asked).is_some())
    }
}

#[derive(Debug)]
pub struct Report {
    /// Each file that was checked, sorted. A `.forge` file has no role.
    pub files: Vec<(String, Option<Role>)>,
    /// Sorted by path and place, the checker's among them.
    pub findings: Vec<Finding>,
}

/// Lints the whole project as it is configured.
pub fn lint(workspace: &Workspace, checked: &Checked) -> Report {
    lint_with(workspace, checked, &Options::default())
}

pub fn lint_with(workspace: &Workspace, checked: &Checked, options: &Options) -> Report {
    let survey = Survey::with_files(workspace, &checked.model, &options.paths);
    let report = Linter::new(workspace, checked, options, &survey).run();
    // The report need not wait for that.
    rayon::spawn(|| drop(survey));
    report
}

pub struct Linter<'a> {
    workspace: &'a Workspace,
    checked: &'a Checked,
    options: &'a Options,
    survey: &'a Survey,
    levels: Levels<'a>,
}

impl<'a> Linter<'a> {
    pub fn new(
        workspace: &'a Workspace,
        checked: &'a Checked,
        options: &'a Options,
        survey: &'a Survey,
    ) -> Self {
        let levels = Levels::new(&checked.model.lints, &options.selection);
        Self { workspace, checked, options, survey, levels }
    }

    pub fn context(&self) -> Context<'_> {
        Context {
            workspace: self.workspace,
            model: &self.checked.model,
            inventory: &self.survey.inventory,
            references: &self.survey.references,
            levels: &self.levels,
            history: self.options.history.as_ref(),
            survey: self.survey,
        }
    }

    /// Every path that can have findings, sorted.
    pub fn paths(&self) -> Vec<&'a str> {
        let inputs = self.checked.model.inputs.iter().map(|&id| self.workspace.source(id).path());
        let sources = inputs.filter(|path| path.ends_with(".forge") && !bundled::is_bundled(path));
        let faulty = self.checked.findings.iter().map(|finding| self.path(finding));
        let linted = self.survey.files().map(|file| file.path.as_str());
        let mut paths: Vec<_> = linted.chain(sources).chain(faulty).collect();
        paths.sort_unstable();
        paths.dedup();
        paths
    }

    /// The findings in one file, the checker's among them.
    pub fn file(&self, path: &str) -> Vec<Finding> {
        let compiled = self.checked.findings.iter().filter(|finding| self.path(finding) == path);
        let (mut errors, mut findings): (Vec<_>, _) =
            compiled.cloned().partition(Finding::is_error);
        // A project that does not compile has not been checked as it asks, whatever the paths.
        if !self.covers(path) {
            return errors;
        }
        let (context, file) = (self.context(), self.survey.find(path));
        if let Some(file) = file {
            for lint in lints().filter(|lint| self.runs_on(lint, file)) {
                errors.extend(run_contained(lint, &context, file, &mut findings));
            }
        }
        if path == PROJECT_FILE && !self.checked.has_errors() {
            style::check_context(&context, &mut findings);
        }
        let source = self.workspace.open(path);
        let ran = |rule: &RuleInfo| match lints().find(|lint| lint.rule == rule) {
            Some(lint) => file.is_some_and(|file| self.runs_on(lint, file)),
            None => self.levels.is_on(rule, path),
        };
        suppress::apply(source, &mut findings, ran);
        if !findings.is_empty() {
            // The report will ask, on one thread.
            source.lines();
        }
        self.survey.withhold_fixes(source, &mut findings);
        let leveled = |finding| {
            let path = self.path(&finding);
            self.levels.apply(finding, path)
        };
        self.sorted(findings.into_iter().filter_map(leveled).chain(errors).collect())
    }

    fn run(&self) -> Report {
        let paths = self.paths();
        let files: Vec<_> = self.survey.files().filter(|file| self.covers(&file.path)).collect();
        let context = &self.context();
        references::consult_history(context, &files);
        // One queue, since a file can take a hundred times as long as the next.
        let parses = files.iter().copied().map(Either::Left);
        let jobs = parses.chain(paths.iter().copied().map(Either::Right));
        let found = jobs.par_bridge().flat_map_iter(|job| match job {
            Either::Left(file) => {
                references::parse_ahead(context, file);
                Vec::new()
            }
            Either::Right(path) => self.file(path),
        });
        let mut findings = self.sorted(found.collect());
        self.survey.drop_copies(self.workspace, &mut findings);
        let files = (paths.into_iter().filter(|path| self.covers(path)))
            .map(|path| (path.to_owned(), self.survey.find(path).map(|file| file.role)));
        Report { files: files.collect(), findings }
    }

    fn covers(&self, path: &str) -> bool {
        let mut paths = self.survey.find(path).into_iter().flat_map(File::paths).chain([path]);
        paths.any(|path| self.options.includes(path)) && !self.levels.is_excluded(path)
    }

    fn runs_on(&self, lint: &Lint, file: &File) -> bool {
        let rule = lint.rule;
        if *rule == references::STALE_SYMBOL && self.options.history.is_none() {
            return false;
        }
        let reaches = || {
            file.role != Role::Other
                || [&style::SIZE_BUDGET, &document::DOCUMENT_SCHEMA].contains(&rule)
                || self.options.paths.contains(&file.path)
                || self.levels.is_widened_to(rule, &file.path)
        };
        // Style is judged in the source, where it can be changed.
        let is_moot = || rule.opt_in && self.survey.is_generated(&file.path);
        self.levels.is_on(rule, &file.path) && reaches() && !is_moot()
    }

    fn path(&self, finding: &Finding) -> &'a str {
        self.workspace.source(finding.span.file).path()
    }

    fn sorted(&self, mut findings: Vec<Finding>) -> Vec<Finding> {
        findings.sort_by(|a, b| {
            let place = |it: &Finding| (self.path(it), it.span.start, it.rule.name);
            place(a).cmp(&place(b)).then_with(|| a.message.cmp(&b.message))
        });
        findings.dedup();
        findings
    }
}

/// Runs one check. If it panics, the result says so.
fn run_contained(
    lint: &Lint,
    context: &Context<'_>,
    file: &File,
    findings: &mut Vec<Finding>,
) -> Option<Finding> {
    let run = AssertUnwindSafe(|| (lint.check)(context, file, findings));
    let payload = panic::catch_unwind(run).err()?;
    let reason = payload.downcast_ref::<String>().map(String::as_str);
    let reason = reason.or_else(|| payload.downcast_ref().copied()).unwrap_or("no reason given");
    let message = format!("the rule `{}` crashed on this file: {reason}", lint.rule.name);
    let start = file.source(context.workspace).span(0..0);
    Some(INTERNAL_ERROR.at(start, message).help("this is a bug in forge; please report it"))
}
