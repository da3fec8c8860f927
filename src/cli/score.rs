use std::io::{self, Write};

use serde::Serialize;
use serde_json::json;

use super::columns::write_columns;
use super::session::Session;
use super::{Format, Outcome, write_json};
use crate::base::{Failure, words};
use crate::quality::rubric::{self, Rubric, Score, SkillType};
use crate::report::printable;
use crate::transcript::{Transcripts, trace};
use crate::workspace::{ReadFault, Workspace};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  forge score --priority high\n  \
    forge score --print-rubric > forge-rubric.yaml")]
pub struct Args {
    /// The skills to score [default: all]
    skills: Vec<String>,
    /// Only skills of this type
    #[arg(long = "type", value_name = "TYPE")]
    kind: Option<SkillType>,
    /// Only skills with these priorities
    #[arg(long, value_delimiter = ',')]
    priority: Vec<String>,
    /// Only skills with these grades
    #[arg(long, value_delimiter = ',')]
    grade: Vec<String>,
    /// Also score the skills and plugins that are installed in your home
    #[arg(long)]
    user: bool,
    /// Exit with 1 if a skill that is shown scores less
    #[arg(long, value_name = "SCORE", default_value_t = 0)]
    min: u32,
    /// Print the default rubric
    #[arg(long, exclusive = true)]
    print_rubric: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Serialize)]
struct Row<'a> {
    name: &'a str,
    path: &'a str,
    #[serde(flatten)]
    score: Score<'a>,
    /// `None` where the project has no transcripts.
    uses: Option<usize>,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<Outcome, Failure> {
    if args.print_rubric {
        write!(out, "{}", rubric::DEFAULT)?;
        return Ok(Outcome::Clean);
    }
    let session = Session::open()?;
    let rubric = read_rubric(&session.workspace)?;
    vet("grade", &args.grade, rubric.grades.iter().map(|it| &*it.grade))?;
    vet("priority", &args.priority, rubric.grades.iter().map(|it| &*it.priority))?;
    let Some(mut catalogue) = session.catalogue(out)? else { return Ok(Outcome::Faulty) };
    if let Some(home) = std::env::home_dir().filter(|_| args.user) {
        catalogue.add_installed(&home);
    }
    let mut skills = Vec::from_iter(catalogue.skills.iter().filter(|_| args.skills.is_empty()));
    for name in &args.skills {
        skills.extend(catalogue.find(name)?);
    }
    let transcripts = Transcripts::kept(&session.root);
    let uses = (!transcripts.is_empty()).then(|| trace::skill_uses(&transcripts)).transpose()?;

    let rows = skills.iter().map(|skill| Row {
        name: &skill.name,
        path: &skill.path,
        score: rubric.score(skill),
        uses: uses.as_ref().map(|uses| uses.of(&skill.name)),
    });
    let mut rows: Vec<_> = rows.filter(|row| args.admits(&row.score)).collect();
    rows.sort_by_key(|row| row.score.score);
    match args.format {
        Format::Json => write_json(out, &json!({ "skills": rows }))?,
        Format::Text => write_text(out, &rows)?,
    }
    let is_low = rows.iter().any(|row| row.score.score < args.min);
    Ok(if is_low { Outcome::Faulty } else { Outcome::Clean })
}

impl Args {
    fn admits(&self, score: &Score<'_>) -> bool {
        let is_among = |wanted: &[String], own: &str| {
            wanted.is_empty() || wanted.iter().any(|it| it.eq_ignore_ascii_case(own))
        };
        self.kind.is_none_or(|kind| kind == score.kind)
            && is_among(&self.grade, &score.grade.grade)
            && is_among(&self.priority, &score.grade.priority)
    }
}

fn read_rubric(workspace: &Workspace) -> Result<Rubric, Failure> {
    let own = workspace.open(rubric::FILE);
    let rubric = match own.fault() {
        None => Rubric::parse(own.text()),
        Some(ReadFault::Missing) => Rubric::parse(rubric::DEFAULT),
        Some(fault) => Err(format!("it {fault}")),
    };
    rubric.map_err(|why| {
        let help = "`forge score --print-rubric` prints the default one";
        Failure::unable(format!("{} is not a rubric: {why}", rubric::FILE), help)
    })
}

/// A misspelt filter would otherwise look like a clean report.
fn vet<'a>(
    noun: &str,
    wanted: &[String],
    known: impl Iterator<Item = &'a str> + Clone,
) -> Result<(), Failure> {
    let stray = wanted.iter().find(|it| !known.clone().any(|own| it.eq_ignore_ascii_case(own)));
    stray.map_or(Ok(()), |stray| {
        let help = format!("the rubric has {}", words::series(known.map(words::code), "and"));
        Err(Failure::unable(format!("there is no {noun} `{stray}`"), help))
    })
}

fn write_text(out: &mut dyn Write, rows: &[Row<'_>]) -> io::Result<()> {
    if rows.is_empty() {
        return writeln!(out, "No skills to show.");
    }
    for Row { name, path, score, .. } in rows.iter().filter(|row| !row.score.lost.is_empty()) {
        writeln!(out, "{} ({})", printable(name), printable(path))?;
        for loss in &score.lost {
            writeln!(out, "  -{:<3}{}: needs {}", loss.points, loss.criterion, loss.needs)?;
        }
        writeln!(out)?;
    }
    let cells = rows.iter().map(|Row { name, score, uses, .. }| {
        let uses = uses.map_or_else(|| "-".to_owned(), |uses| uses.to_string());
        let (grade, priority) = (score.grade.grade.clone(), score.grade.priority.clone());
        [(*name).to_owned(), score.kind.to_string(), score.score.to_string(), grade, priority, uses]
    });
    write_columns(out, ["skill", "type", "score", "grade", "priority", "uses"], cells)
}
