//! Runs and times whole processes.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, iter};

use tempfile::TempDir;

const PEERS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/target/peers/bin");

pub struct Bench {
    forge: PathBuf,
    pub repos: Option<PathBuf>,
    scratch: TempDir,
}

impl Bench {
    pub fn new(forge: PathBuf, repos: Option<PathBuf>) -> Self {
        // Not the temporary folder, which the guards treat specially and which may be in memory.
        let scratch = tempfile::tempdir_in(env::home_dir().unwrap()).unwrap();
        Self { forge: forge.canonicalize().unwrap(), repos, scratch }
    }

    pub fn home(&self) -> PathBuf {
        self.scratch.path().join("home")
    }

    /// A new git repository with one commit, on a feature branch.
    pub fn repository(&self, name: &str) -> PathBuf {
        let dir = self.scratch.path().join(name);
        write(&self.home(), ".gitconfig", "[user]\nname = Bench\nemail = bench@example.com\n");
        fs::create_dir(&dir).unwrap();
        self.git(&dir, &["init", "-qb", "feature"]);
        self.git(&dir, &["commit", "-qm", "Start", "--allow-empty"]);
        dir
    }

    pub fn git(&self, dir: &Path, args: &[&str]) {
        self.peer("git", dir, args).expect("git is installed").run();
    }

    pub fn forge(&self, dir: &Path, args: &[&str]) -> Job {
        self.job(self.forge.clone(), dir, args)
    }

    /// `None` if it is not installed.
    pub fn peer(&self, name: &str, dir: &Path, args: &[&str]) -> Option<Job> {
        Some(self.job(installed(name)?, dir, args))
    }

    fn job(&self, program: PathBuf, dir: &Path, args: &[&str]) -> Job {
        let args = args.iter().map(|&arg| arg.to_owned()).collect();
        let (dir, home) = (dir.to_owned(), self.home());
        Job { program, args, dir, home, store: None, input: None, codes: &[0] }
    }
}

fn installed(name: &str) -> Option<PathBuf> {
    let path = env::var_os("PATH").unwrap();
    let folders = iter::once(PEERS.into()).chain(env::split_paths(&path));
    folders.map(|folder| folder.join(name)).find(|program| program.is_file())
}

pub fn write(dir: &Path, path: &str, content: impl AsRef<[u8]>) -> PathBuf {
    let path = dir.join(path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, content).unwrap();
    path
}

#[derive(Clone)]
pub struct Job {
    program: PathBuf,
    args: Vec<String>,
    dir: PathBuf,
    home: PathBuf,
    store: Option<PathBuf>,
    input: Option<PathBuf>,
    /// The exit codes of a run that did its work. Timing any other would flatter it.
    codes: &'static [i32],
}

impl Job {
    pub fn reading(self, input: &Path) -> Self {
        Self { input: Some(input.to_owned()), ..self }
    }

    /// With this store of failures, and not the one in the home folder.
    pub fn storing_in(self, store: &Path) -> Self {
        Self { store: Some(store.to_owned()), ..self }
    }

    pub fn exiting(self, codes: &'static [i32]) -> Self {
        Self { codes, ..self }
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.args).current_dir(&self.dir).env_clear();
        command.env("HOME", &self.home).env("PATH", env::var_os("PATH").unwrap());
        command.envs(self.store.iter().map(|store| ("CRUCIBLE_HOME", store)));
        command.envs([
            ("DO_NOT_TRACK", "1"),
            ("AGNIX_TELEMETRY", "0"),
            ("NO_UPDATE_NOTIFIER", "1"),
        ]);
        command
            .stdin(self.input.as_ref().map_or(Stdio::null(), |it| File::open(it).unwrap().into()));
        command
    }

    /// What it prints on both streams.
    pub fn run(&self) -> String {
        let output = self.command().output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        self.verify(output.status.code(), &text);
        text
    }

    pub fn time(&self) -> Duration {
        let mut command = self.command();
        command.stdout(Stdio::null()).stderr(Stdio::null());
        let start = Instant::now();
        let status = command.status().unwrap();
        let elapsed = start.elapsed();
        self.verify(status.code(), "");
        elapsed
    }

    /// Its peak resident memory in megabytes, by GNU time.
    pub fn memory(&self) -> f64 {
        let prefix = ["-qf", "\n%M", self.program.to_str().unwrap()].map(str::to_owned);
        let program = installed("time").expect("GNU time is installed");
        let timed = Self { program, args: [&prefix[..], &self.args].concat(), ..self.clone() };
        timed.run().lines().last().unwrap().parse::<f64>().unwrap() / 1024.0
    }

    fn verify(&self, code: Option<i32>, output: &str) {
        let is_expected = code.is_some_and(|code| self.codes.contains(&code));
        assert!(is_expected, "{:?} {:?} ended with {code:?}\n{output}", self.program, self.args);
    }
}

/// The median seconds of each, taking turns so that a busy moment slows all alike.
pub fn race<const N: usize>(rounds: usize, jobs: [Option<&Job>; N]) -> [Option<f64>; N] {
    race_after(rounds, jobs, |_| {})
}

/// As [`race`], with `prepare` given each job's index before each of its runs.
pub fn race_after<const N: usize>(
    rounds: usize,
    jobs: [Option<&Job>; N],
    mut prepare: impl FnMut(usize),
) -> [Option<f64>; N] {
    let mut times = [const { Vec::new() }; N];
    for round in 0..=rounds {
        for (index, job) in jobs.iter().enumerate() {
            prepare(index);
            // The first round only warms the caches.
            times[index].extend(job.map(Job::time).filter(|_| round > 0));
        }
    }
    times.map(median)
}

pub fn median(mut times: Vec<Duration>) -> Option<f64> {
    times.sort_unstable();
    times.get(times.len() / 2).map(Duration::as_secs_f64)
}
