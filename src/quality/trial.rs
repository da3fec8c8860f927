//! Scores the committed skill against a change to it, and keeps the record.

#![expect(clippy::disallowed_methods, reason = "the edge that runs and records trials")]

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::Sample;
use super::catalogue::Skill;
use super::worktree::{self, Worktree};
use crate::base::{Failure, path};
use crate::learn::{excerpt, now};
use crate::process::{Delegate, Fault};
use crate::write;
use crate::write::private;

const VERSION: u32 = 1;
const LOG: &str = "trials.jsonl";

pub struct Trial<'a> {
    pub root: &'a Path,
    /// The project's folder, from the top of its repository.
    pub root_in_repository: &'a str,
    pub skill: &'a Skill,
    pub evaluator: Delegate<'a>,
    pub rewriter: Option<Delegate<'a>>,
    pub runs: usize,
    pub rounds: usize,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Record {
    version: u32,
    pub time: String,
    project: String,
    pub skill: String,
    commit: String,
    pub baseline: Option<Sample>,
    pub rounds: Vec<Round>,
    pub accepted: bool,
    /// What ended the trial early.
    pub error: Option<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Round {
    #[serde(flatten)]
    pub sample: Sample,
    /// The file that holds the change which was scored.
    pub patch: String,
}

#[derive(Deserialize)]
struct Evaluation {
    #[serde(alias = "total_score")]
    score: f64,
    #[serde(default)]
    reasoning: Json,
}

/// A version of the skill, with what the evaluator made of it.
struct Scored {
    patch: Vec<u8>,
    sample: Sample,
    reasoning: Vec<Json>,
}

impl Trial<'_> {
    /// `report` hears each sample as it comes: 0 is the baseline, and then come the rounds.
    pub fn run(&self, report: &mut dyn FnMut(usize, &Sample)) -> Result<Record, Failure> {
        let shelf = shelf()?;
        let folder = Some(path::parent(&self.skill.path)).filter(|folder| !folder.is_empty());
        let files = path::join(self.root_in_repository, folder.unwrap_or(&self.skill.path));
        let worktree = Worktree::add(self.root, &files, &shelf)?;
        let bench = Bench {
            trial: self,
            project: worktree.top.join(self.root_in_repository),
            worktree,
            shelf,
        };
        let edit = bench.edit()?;

        let mut record = Record {
            version: VERSION,
            time: format!("{:.0}", now()),
            project: self.root.display().to_string(),
            skill: self.skill.name.clone(),
            commit: bench.worktree.commit.clone(),
            baseline: None,
            rounds: Vec::new(),
            accepted: false,
            error: None,
        };
        let outcome = bench.compare(edit, &mut record, report);
        record.error = outcome.as_ref().err().map(|failure| excerpt(&failure.to_string()));
        let log = bench.shelf.join(LOG);
        append(&log, &record).map_err(Failure::io("write", &log))?;
        outcome.map(|()| record)
    }
}

/// The trials of the project at `root`, oldest first.
pub fn history(root: &Path) -> Result<Vec<Record>, Failure> {
    let log = shelf()?.join(LOG);
    let text = match fs::read_to_string(&log) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => String::new(),
        read => read.map_err(Failure::io("read", &log))?,
    };
    let records = text.lines().filter_map(|line| serde_json::from_str::<Record>(line).ok());
    Ok(records.filter(|it| it.version == VERSION && Path::new(&it.project) == root).collect())
}

struct Bench<'a> {
    trial: &'a Trial<'a>,
    worktree: Worktree,
    /// The project's folder in the worktree.
    project: PathBuf,
    shelf: PathBuf,
}

impl Bench<'_> {
    /// The user's own change to the skill. There is one just when there is no rewriter.
    fn edit(&self) -> Result<Vec<u8>, Failure> {
        let path = &self.trial.skill.path;
        if !self.project.join(path).is_file() {
            let help = "commit it, so that there is a baseline";
            return Err(Failure::unable(format!("{path} is not in the last commit"), help));
        }
        let edit = self.worktree.changes_in(&self.worktree.source)?;
        match (edit.is_empty(), self.trial.rewriter) {
            (true, None) => Err(Failure::unable(
                format!("{path} is as it was committed, so there is nothing to compare"),
                "edit the skill, or name a `--rewriter`",
            )),
            (false, Some(_)) => Err(Failure::unable(
                format!("the skill at {path} has changes that a rewrite would replace"),
                "commit them, or leave out `--rewriter` to put them on trial",
            )),
            _ => Ok(edit),
        }
    }

    fn compare(
        &self,
        edit: Vec<u8>,
        record: &mut Record,
        report: &mut dyn FnMut(usize, &Sample),
    ) -> Result<(), Failure> {
        let mut best = self.score(Vec::new())?;
        let baseline = best.sample.clone();
        report(0, &baseline);
        record.baseline = Some(baseline.clone());

        for round in 1..=self.trial.rewriter.map_or(1, |_| self.trial.rounds) {
            let patch = match self.trial.rewriter {
                Some(rewriter) => self.rewrite(rewriter, &best, round)?,
                None => edit.clone(),
            };
            // Scoring the same text again would only give chance another go.
            if patch == best.patch || patch.is_empty() {
                break;
            }
            let file =
                self.shelf.join(format!("{:016x}.patch", xxhash_rust::xxh3::xxh3_64(&patch)));
            let name = file.display().to_string();
            if record.rounds.iter().any(|earlier| earlier.patch == name) {
                continue;
            }
            write::replace(&file, &patch)?;
            let candidate = self.score(patch)?;
            report(round, &candidate.sample);
            record.rounds.push(Round { sample: candidate.sample.clone(), patch: name });
            record.accepted = candidate.sample.beats(&baseline);
            if record.accepted {
                return self.trial.rewriter.map_or(Ok(()), |_| self.deliver(&file));
            }
            if candidate.sample.mean > best.sample.mean {
                best = candidate;
            }
        }
        Ok(())
    }

    fn score(&self, patch: Vec<u8>) -> Result<Scored, Failure> {
        let (mut scores, mut reasoning) = (Vec::new(), Vec::new());
        for _ in 0..self.trial.runs {
            self.worktree.lay(&patch)?;
            let answer = self.ask(self.trial.evaluator, json!({})).and_then(|answer| {
                let evaluation: Evaluation = Delegate::decode(&answer)?;
                let stray = format!("the score {} is not from 0 to 100", evaluation.score);
                let is_valid = (0.0..=100.0).contains(&evaluation.score);
                is_valid.then_some(evaluation).ok_or(Fault::Unusable(stray))
            });
            let evaluation = answer.map_err(|fault| failure("evaluator", &fault))?;
            scores.push(evaluation.score);
            reasoning.push(evaluation.reasoning);
        }
        Ok(Scored { patch, sample: Sample::new(scores), reasoning })
    }

    fn rewrite(
        &self,
        rewriter: Delegate<'_>,
        best: &Scored,
        round: usize,
    ) -> Result<Vec<u8>, Failure> {
        self.worktree.lay(&best.patch)?;
        let feedback =
            json!({ "round": round, "scores": best.sample.scores, "reasoning": best.reasoning });
        self.ask(rewriter, feedback).map_err(|fault| failure("rewriter", &fault))?;
        if !self.project.join(&self.trial.skill.path).is_file() {
            return Err(Failure::unable("the rewriter removed the skill", "it may only edit it"));
        }
        self.worktree.changes_in(&self.worktree.top)
    }

    fn ask(&self, command: Delegate<'_>, more: Json) -> Result<String, Fault> {
        let Skill { name, path, .. } = self.trial.skill;
        let file = self.project.join(path);
        let content = String::from_utf8_lossy(&fs::read(&file)?).into_owned();
        let question =
            json!({ "version": VERSION, "skill": name, "path": path, "content": content });
        let question = crate::host::protocol::merge(question, more);
        let env = [("FORGE_SKILL", &*file), ("FORGE_PROJECT", self.trial.root)];
        command.ask(&self.project, &env, &format!("{question}\n"))
    }

    fn deliver(&self, patch: &Path) -> Result<(), Failure> {
        self.worktree.lay(&[])?;
        if self.worktree.changes_in(&self.worktree.source)?.is_empty() {
            return worktree::apply(&self.worktree.source, patch);
        }
        Err(Failure::unable(
            "the rewrite was accepted, but the skill was changed during the trial",
            format!("the rewrite is in {}", patch.display()),
        ))
    }
}

fn failure(command: &str, fault: &Fault) -> Failure {
    let help = "it runs in a checkout of the last commit; $FORGE_PROJECT is your own folder";
    Failure::unable(format!("the {command} {fault}"), help)
}

fn shelf() -> Result<PathBuf, Failure> {
    let help = "set HOME or XDG_STATE_HOME";
    let folder = private::folder().ok_or_else(|| Failure::unable("trials have no folder", help))?;
    Ok(folder.join("trials"))
}

fn append(log: &Path, record: &Record) -> io::Result<()> {
    let line = serde_json::to_string(record)? + "\n";
    private::open(log, File::options().append(true))?.write_all(line.as_bytes())
}
