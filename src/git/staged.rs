//! The tree that a commit would record now, as a source of files.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Stdio};
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

use crate::base::{Failure, path};
use crate::workspace::{Disk, Entry, EntryKind, Store};

/// As many links as Linux follows for one path.
const MAX_LINKS: usize = 40;

pub struct Staged {
    /// The project's folder. Every other path here is from the top of the repository too.
    root: String,
    objects: FxHashMap<String, Object>,
    /// The names in each folder.
    folders: FxHashMap<String, Vec<(String, EntryKind)>>,
    reader: Mutex<Reader>,
}

struct Object {
    kind: EntryKind,
    is_executable: bool,
    id: String,
}

impl Staged {
    pub fn open(root: &Path) -> Result<Self, Failure> {
        let from_top = Disk::new(root).root_in_repository().unwrap_or_default().to_owned();
        // A hook's `GIT_DIR` and `GIT_INDEX_FILE` are meant for git at the top of the repository.
        let top = root.ancestors().nth(path::ancestors(&from_top).count()).unwrap_or(root);
        // Unlike the index's listing, this leaves out `add -N` entries and refuses conflicts.
        let tree = super::output(top, &["write-tree"])?;
        let listing =
            ["ls-tree", "-rtz", "--full-tree", str::from_utf8(&tree).unwrap_or("").trim()];
        let objects: FxHashMap<_, _> =
            super::paths(top, &listing)?.iter().filter_map(|line| object(line)).collect();
        let mut folders = FxHashMap::<_, Vec<_>>::default();
        for (path, object) in &objects {
            let names = folders.entry(path::parent(path).to_owned()).or_default();
            names.push((path::file_name(path).to_owned(), object.kind));
        }
        let reader = Reader::start(top).map_err(Failure::io("run git in", top))?;
        Ok(Self { root: from_top, objects, folders, reader: Mutex::new(reader) })
    }

    /// Where a workspace path leads, with links followed.
    fn resolve(&self, path: &str) -> Option<String> {
        let mut path = path::resolve(&self.root, path)?;
        for _ in 0..MAX_LINKS {
            let nearest = (std::iter::once(&*path).chain(path::ancestors(&path)))
                .find_map(|it| self.objects.get_key_value(it));
            let Some((place, object)) = nearest else {
                return path.is_empty().then_some(path);
            };
            if object.kind != EntryKind::Link {
                return (*place == path).then_some(path);
            }
            let target = String::from_utf8(self.content(object, 4096).ok()?).ok()?;
            path = path::resolve(path::parent(place), &(target + &path[place.len()..]))?;
        }
        None
    }

    fn object(&self, path: &str) -> Option<&Object> {
        self.objects.get(&self.resolve(path)?)
    }

    fn content(&self, object: &Object, limit: u64) -> io::Result<Vec<u8>> {
        self.reader.lock().unwrap_or_else(PoisonError::into_inner).read(&object.id, limit)
    }
}

/// Reads a line of `git ls-tree`.
fn object(line: &str) -> Option<(String, Object)> {
    let (about, path) = line.split_once('\t')?;
    let (mode, id) = (about.split(' ').next()?, about.rsplit(' ').next()?.to_owned());
    let kind = match mode {
        "040000" | "160000" => EntryKind::Dir,
        "120000" => EntryKind::Link,
        _ => EntryKind::File,
    };
    Some((path.to_owned(), Object { kind, is_executable: mode == "100755", id }))
}

impl Store for Staged {
    fn list(&self, dir: &str) -> io::Result<Vec<Entry>> {
        let names = self.resolve(dir).and_then(|real| self.folders.get(&real));
        let entry =
            |(name, kind): &(String, _)| Entry { path: path::join(dir, name).into(), kind: *kind };
        Ok(names.into_iter().flatten().map(entry).collect())
    }

    fn kind(&self, path: &str) -> Option<EntryKind> {
        Some(self.objects.get(&self.resolve(path)?).map_or(EntryKind::Dir, |object| object.kind))
    }

    fn real_path(&self, path: &str) -> Option<String> {
        let real = self.resolve(path)?;
        path::below(&real, &self.root).map(str::to_owned).or((real == self.root).then(String::new))
    }

    fn read(&self, path: &str, limit: u64) -> io::Result<Vec<u8>> {
        match self.object(path).ok_or(io::ErrorKind::NotFound)? {
            object if object.kind == EntryKind::File => self.content(object, limit),
            _ => Err(io::Error::other("it is not a regular file")),
        }
    }

    fn is_executable(&self, path: &str) -> bool {
        self.object(path).is_some_and(|object| object.is_executable)
    }

    fn root_in_repository(&self) -> Option<&str> {
        Some(&self.root)
    }
}

/// One `git cat-file` for all the files that are read.
struct Reader {
    git: Child,
    requests: ChildStdin,
    replies: BufReader<ChildStdout>,
}

impl Reader {
    fn start(dir: &Path) -> io::Result<Self> {
        let mut command = super::command(dir);
        command.args(["cat-file", "--batch"]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut git = command.spawn()?;
        let pipes = git.stdin.take().zip(git.stdout.take());
        let (requests, replies) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        Ok(Self { git, requests, replies: BufReader::new(replies) })
    }

    fn read(&mut self, id: &str, limit: u64) -> io::Result<Vec<u8>> {
        self.requests.write_all(format!("{id}\n").as_bytes())?;
        let mut header = String::new();
        self.replies.read_line(&mut header)?;
        let size = header.split_whitespace().nth(2).and_then(|size| size.parse::<u64>().ok());
        let size = size.ok_or_else(|| io::Error::other("git does not have its content"))?;
        // A line end follows the content.
        let mut reply = (&mut self.replies).take(size + 1);
        if size > limit {
            io::copy(&mut reply, &mut io::sink())?;
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        let mut content = Vec::new();
        reply.read_to_end(&mut content)?;
        content.pop();
        Ok(content)
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        _ = self.git.kill();
        _ = self.git.wait();
    }
}
