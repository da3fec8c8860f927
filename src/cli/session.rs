#![expect(clippy::disallowed_methods, reason = "the edge that finds the project")]

use std::io::Write;
use std::path::{Path, PathBuf};

use crate::base::{Failure, path};
use crate::check::check;
use crate::model::Model;
use crate::quality::catalogue::Catalogue;
use crate::report;
use crate::workspace::{Disk, PROJECT_FILE, Workspace, find_root};

/// The project that the working folder belongs to.
pub struct Session {
    pub cwd: PathBuf,
    pub root: PathBuf,
    pub workspace: Workspace,
}

impl Session {
    pub fn open() -> Result<Self, Failure> {
        let cwd = std::env::current_dir().map_err(Failure::io("find", Path::new(".")))?;
        // This thread would otherwise sleep while the pool works, and waking it takes time.
        _ = rayon::ThreadPoolBuilder::new().use_current_thread().build_global();
        let root = find_root(&cwd).to_owned();
        let disk = if root == cwd { Disk::here(&root) } else { Disk::new(&root) };
        Ok(Self { workspace: Workspace::new(disk), root, cwd })
    }

    pub fn require_project(&self) -> Result<(), Failure> {
        self.workspace.store().kind(PROJECT_FILE).map(drop).ok_or(Failure::NoProject)
    }

    /// Compiles the project and prints its errors. There is a model only if there are none.
    pub fn compile(&self, out: &mut dyn Write) -> Result<Option<Model>, Failure> {
        self.require_project()?;
        let checked = check(&self.workspace);
        if checked.has_errors() {
            report::text::write(out, &self.workspace, &checked.findings)?;
            return Ok(None);
        }
        Ok(Some(checked.model))
    }

    /// The skills and agents, which need no `project.forge`. `None` if there is one with errors.
    pub fn catalogue(&self, out: &mut dyn Write) -> Result<Option<Catalogue>, Failure> {
        let model = match self.compile(out) {
            Err(Failure::NoProject) => Some(Model::default()),
            compiled => compiled?,
        };
        Ok(model.map(|model| Catalogue::new(&self.workspace, &model)))
    }

    /// The workspace path of a path given on the command line.
    pub fn locate(&self, argument: &Path) -> Result<String, Failure> {
        let absolute = self.cwd.join(argument);
        let inside = |path: &Path| path::slashed_below(path, &self.root);
        // The shell may know the project by a path with a link in it.
        let below = inside(&absolute).or_else(|| {
            absolute.ancestors().find_map(|dir| {
                inside(&dunce::canonicalize(dir).ok()?.join(absolute.strip_prefix(dir).ok()?))
            })
        });
        below.and_then(|below| path::resolve("", &below)).ok_or_else(|| {
            Failure::unable(
                format!("{} is outside the project", argument.display()),
                format!(
                    "the project is {}; run forge from inside the one you mean",
                    self.root.display()
                ),
            )
        })
    }
}
