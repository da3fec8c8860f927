//! What the editor tells the server.

use std::io;

use gen_lsp_types as lsp;
use gen_lsp_types::{LspNotificationMethod as Method, TextDocumentContentChangeEvent as Change};
use lsp_server::{Notification, Request};

use super::server::Server;
use super::{capabilities, convert, files, transport};
use crate::base::LineIndex;

impl Server {
    pub fn take_note(&mut self, Notification { method, params }: Notification) -> io::Result<()> {
        match self.note(Method::from(&*method), params) {
            // A notification has no reply to carry its fault.
            Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                eprintln!("cannot read {method}: {error}");
                Ok(())
            }
            result => result,
        }
    }

    fn note(&mut self, method: Method<'_>, params: serde_json::Value) -> io::Result<()> {
        use serde_json::from_value as read;
        let touched = match method {
            Method::Initialized if self.client.watches => {
                let method = "client/registerCapability".to_owned();
                return transport::send(Request::new(
                    0.into(),
                    method,
                    capabilities::watch_everything(),
                ));
            }
            Method::TextDocumentDidOpen => {
                let lsp::DidOpenTextDocumentParams { text_document: it } = read(params)?;
                self.files.open(&it.uri, it.version, it.text);
                return Ok(());
            }
            Method::TextDocumentDidChange => {
                self.change(read(params)?);
                return Ok(());
            }
            Method::TextDocumentDidClose => {
                let lsp::DidCloseTextDocumentParams { text_document } = read(params)?;
                if let Some(real) = self.files.close(&text_document.uri) {
                    self.projects.holding(&real).for_each(|(analysis, path)| analysis.close(&path));
                }
                return Ok(());
            }
            Method::WorkspaceDidChangeWorkspaceFolders => {
                let lsp::DidChangeWorkspaceFoldersParams { event } = read(params)?;
                event.removed.iter().for_each(|folder| self.files.remove_folder(&folder.uri));
                event.added.iter().for_each(|folder| self.files.add_folder(&folder.uri));
                return self.start_over();
            }
            Method::TextDocumentDidSave => {
                let saved: lsp::DidSaveTextDocumentParams = read(params)?;
                return self
                    .files
                    .real(&saved.text_document.uri)
                    .map_or(Ok(()), |it| self.touch(&it));
            }
            Method::WorkspaceDidChangeWatchedFiles => {
                let lsp::DidChangeWatchedFilesParams { changes } = read(params)?;
                changes.into_iter().map(|it| it.uri).collect()
            }
            Method::WorkspaceDidCreateFiles | Method::WorkspaceDidDeleteFiles => {
                let lsp::CreateFilesParams { files } = read(params)?;
                files.into_iter().map(|it| it.uri).collect()
            }
            Method::WorkspaceDidRenameFiles => {
                let lsp::RenameFilesParams { files } = read(params)?;
                files.into_iter().flat_map(|it| [it.old_uri, it.new_uri]).collect()
            }
            _ => Vec::new(),
        };
        touched.iter().filter_map(files::place).try_for_each(|place| self.touch(&place))
    }

    fn change(&mut self, params: lsp::DidChangeTextDocumentParams) {
        let lsp::DidChangeTextDocumentParams { text_document, content_changes } = params;
        let Some(document) = self.files.document(&text_document.text_document_identifier.uri)
        else {
            return;
        };
        (document.version, document.is_edited) = (text_document.version, true);
        for change in content_changes {
            match change {
                Change::TextDocumentContentChangeWholeDocument(whole) => document.text = whole.text,
                Change::TextDocumentContentChangePartial(part) => {
                    let range = convert::bytes(
                        &document.text,
                        &LineIndex::for_editor(&document.text),
                        part.range,
                    );
                    document.text.replace_range(range, &part.text);
                }
            }
        }
    }
}
