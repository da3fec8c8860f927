use std::io;
use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use thiserror::Error;

use super::MAX_FILE_BYTES;
use crate::base::{FileId, LineIndex, Position, Span};
use crate::parse::frontmatter::Frontmatter;
use crate::parse::json::Json;
use crate::parse::markdown::{Extent, Markdown, slug};
use crate::parse::toml::Toml;

/// One file's text, and each parse of it once something has asked.
pub struct Source {
    id: FileId,
    path: String,
    text: Result<String, ReadFault>,
    lines: OnceLock<LineIndex>,
    editor_lines: OnceLock<Box<LineIndex>>,
    frontmatter: OnceLock<Option<Frontmatter>>,
    markdown: OnceLock<Markdown>,
    anchors: OnceLock<FxHashMap<String, Extent>>,
    json: OnceLock<Box<Json>>,
    toml: OnceLock<Box<Toml>>,
}

/// Why a file has no text. Reads as the end of a sentence about the file.
#[derive(Debug, Error)]
pub enum ReadFault {
    #[error("does not exist")]
    Missing,
    #[error("is not UTF-8")]
    NotUtf8,
    #[error("is larger than {} MiB", MAX_FILE_BYTES >> 20)]
    TooLarge,
    #[error("cannot be read: {0}")]
    Io(io::Error),
}

impl ReadFault {
    pub(super) fn decode(read: io::Result<Vec<u8>>) -> Result<String, Self> {
        let bytes = read.map_err(|error| match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Self::Missing,
            io::ErrorKind::FileTooLarge => Self::TooLarge,
            _ => Self::Io(error),
        })?;
        String::from_utf8(bytes).map_err(|_| Self::NotUtf8)
    }
}

impl Source {
    pub(super) fn new(id: FileId, path: String, text: Result<String, ReadFault>) -> Self {
        Self {
            id,
            path,
            text,
            lines: OnceLock::new(),
            editor_lines: OnceLock::new(),
            frontmatter: OnceLock::new(),
            markdown: OnceLock::new(),
            anchors: OnceLock::new(),
            json: OnceLock::new(),
            toml: OnceLock::new(),
        }
    }

    pub fn id(&self) -> FileId {
        self.id
    }

    pub fn path(&self) -> &str {
        &self.path
    }

    /// The text as saved, with its byte-order mark and line ends.
    pub fn text(&self) -> &str {
        self.text.as_deref().unwrap_or_default()
    }

    pub fn fault(&self) -> Option<&ReadFault> {
        self.text.as_ref().err()
    }

    pub fn span(&self, range: Range<usize>) -> Span {
        self.id.span(range)
    }

    pub fn lines(&self) -> &LineIndex {
        self.lines.get_or_init(|| LineIndex::new(self.text()))
    }

    pub fn editor_lines(&self) -> &LineIndex {
        self.editor_lines.get_or_init(|| Box::new(LineIndex::for_editor(self.text())))
    }

    pub fn position(&self, offset: usize) -> Position {
        self.lines().position(self.text(), offset)
    }

    pub fn frontmatter(&self) -> Option<&Frontmatter> {
        self.frontmatter.get_or_init(|| Frontmatter::parse(self.text())).as_ref()
    }

    pub fn markdown(&self) -> &Markdown {
        self.markdown.get_or_init(|| Markdown::parse(self.text()))
    }

    /// Where each fragment of a link into this file leads, by its [`slug`].
    pub fn anchors(&self) -> &FxHashMap<String, Extent> {
        self.anchors.get_or_init(|| {
            let last_first = self.markdown().anchors(self.text()).into_iter().rev();
            last_first.map(|(name, extent)| (slug(&name), extent)).collect()
        })
    }

    pub fn json(&self) -> &Json {
        self.json.get_or_init(|| Box::new(Json::parse(self.text())))
    }

    pub fn toml(&self) -> &Toml {
        self.toml.get_or_init(|| Box::new(Toml::parse(self.text())))
    }
}
