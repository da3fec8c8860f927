//! What the editor asks the server.

use gen_lsp_types as lsp;
use gen_lsp_types::LspRequestMethod as Method;
use lsp_server::{ErrorCode, Request, Response, ResponseError};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::capabilities::{Client, FIX_ALL};
use super::convert::{self, Converter};
use super::edits;
use super::files::{place, relative};
use super::server::{Server, contained};
use crate::ide::{Action, Change, Intent, Move, View};
use crate::workspace::{MAX_FILE_BYTES, Source};

/// The most symbols that a search gives. The editor asks again as the query grows.
const MAX_SYMBOLS: usize = 500;

/// A document, and all that it takes to answer a question about it.
struct Asked<'a> {
    view: View<'a>,
    source: &'a Source,
    to: Converter<'a>,
    client: &'a Client,
}

impl Asked<'_> {
    fn offset(&self, position: lsp::Position) -> usize {
        convert::offset(self.source.text(), self.source.editor_lines(), position)
    }
}

impl Server {
    pub fn answer(&mut self, Request { id, method, params }: Request) -> Response {
        let crashed = || Err(failure(ErrorCode::InternalError, "forge crashed; please report it"));
        let response_result = contained(|| self.dispatch(&method, params)).unwrap_or_else(crashed);
        Response { id, response_result }
    }

    fn dispatch(&mut self, method: &str, params: Value) -> Result<Value, ResponseError> {
        match Method::from(method) {
            Method::TextDocumentCodeAction => reply(self.actions(&read(params)?)),
            Method::TextDocumentCompletion => reply(self.completions(&read(params)?)),
            Method::TextDocumentDefinition => reply(self.definition(&read(params)?)),
            Method::TextDocumentDocumentLink => reply(self.links(&read(params)?)),
            Method::TextDocumentDocumentSymbol => reply(self.outline(&read(params)?)),
            Method::TextDocumentFormatting => reply(self.formatting(&read(params)?)),
            Method::TextDocumentHover => reply(self.hover(&read(params)?)),
            Method::TextDocumentPrepareRename => refusable(self.prepare_rename(&read(params)?)),
            Method::TextDocumentReferences => reply(self.references(&read(params)?)),
            Method::TextDocumentRename => refusable(self.rename(&read(params)?)),
            Method::WorkspaceSymbol => reply(self.search(&read(params)?)),
            Method::WorkspaceWillRenameFiles => reply(self.before_moves(&read(params)?)),
            _ => Err(failure(ErrorCode::MethodNotFound, format!("there is no method {method}"))),
        }
    }

    /// For what the editor asks at each keystroke, which must not wait for the whole project.
    fn about(&mut self, document: &lsp::TextDocumentIdentifier) -> Option<Asked<'_>> {
        // The analysis has the disk's text in place of such a buffer, so no place in it would fit.
        if self
            .files
            .document(&document.uri)
            .is_some_and(|it| it.text.len() as u64 > MAX_FILE_BYTES)
        {
            return None;
        }
        let (project, path) = self.projects.owner(&self.files.real(&document.uri)?, &self.files)?;
        let (view, source) =
            (project.analysis.view(&path), project.analysis.workspace().open(&path));
        Some(Asked {
            view,
            source,
            to: Converter { project, files: &self.files },
            client: &self.client,
        })
    }

    /// For what reaches into other files.
    fn caught_up(&mut self, document: &lsp::TextDocumentIdentifier) -> Option<Asked<'_>> {
        self.projects.iter_mut().for_each(|project| project.analysis.catch_up());
        self.about(document)
    }

    fn actions(&mut self, params: &lsp::CodeActionParams) -> Option<Vec<lsp::CodeAction>> {
        let Asked { view, source, to, client } = self.about(&params.text_document)?;
        let only = params
            .context
            .only
            .as_ref()
            .map(|kinds| kinds.iter().map(|it| String::from(it.clone())));
        let is_wanted =
            |kind: &str| only.clone().is_none_or(|mut only| only.any(|it| kind.starts_with(&it)));
        let action = |Action { title, intent, finding, edits }| {
            let kind = if intent == Intent::FixAll { FIX_ALL } else { "quickfix" };
            is_wanted(kind).then(|| lsp::CodeAction {
                title,
                kind: Some(kind.into()),
                diagnostics: finding.map(|finding| vec![to.diagnostic(&finding)]),
                is_preferred: Some(intent == Intent::Fix),
                edit: Some(to.workspace_edit(&Change { edits, moved: None }, client)),
                ..Default::default()
            })
        };
        let range = convert::bytes(source.text(), source.editor_lines(), params.range);
        Some(view.actions(source, range).into_iter().filter_map(action).collect())
    }

    fn completions(
        &mut self,
        at: &lsp::TextDocumentPositionParams,
    ) -> Option<Vec<lsp::CompletionItem>> {
        let offset = self.about(&at.text_document)?.offset(at.position);
        let (project, path) =
            self.projects.owner(&self.files.real(&at.text_document.uri)?, &self.files)?;
        let (typed, found) = project.analysis.complete(&path, offset)?;
        Some(Converter { project, files: &self.files }.completions(typed, found))
    }

    fn definition(&mut self, at: &lsp::TextDocumentPositionParams) -> Option<lsp::Location> {
        let asked = self.caught_up(&at.text_document)?;
        asked.to.location(asked.view.definition(asked.source, asked.offset(at.position))?)
    }

    fn links(&mut self, params: &lsp::DocumentLinkParams) -> Option<Vec<lsp::DocumentLink>> {
        let Asked { view, source, to, .. } = self.about(&params.text_document)?;
        let link = |(span, path): (_, String)| lsp::DocumentLink {
            range: to.range(span),
            target: to.uri(&path),
            ..Default::default()
        };
        Some(view.links(source).into_iter().map(link).collect())
    }

    fn outline(
        &mut self,
        params: &lsp::DocumentSymbolParams,
    ) -> Option<lsp::DocumentSymbolResponse> {
        let Asked { view, source, to, client } = self.about(&params.text_document)?;
        let symbols = view.outline(source);
        Some(if client.nests_symbols {
            symbols.into_iter().map(|symbol| to.nested(symbol)).collect::<Vec<_>>().into()
        } else {
            to.flat(symbols).into()
        })
    }

    fn formatting(&mut self, params: &lsp::DocumentFormattingParams) -> Option<Vec<lsp::TextEdit>> {
        let Asked { source, to, .. } = self.about(&params.text_document)?;
        Some(crate::ide::formatting(source).iter().map(|edit| to.text_edit(edit)).collect())
    }

    fn hover(&mut self, at: &lsp::TextDocumentPositionParams) -> Option<lsp::Hover> {
        let asked = self.about(&at.text_document)?;
        let (span, text) = asked.view.hover(asked.source, asked.offset(at.position))?;
        Some(lsp::Hover {
            contents: convert::markdown(text).into(),
            range: Some(asked.to.range(span)),
        })
    }

    fn references(&mut self, params: &lsp::ReferenceParams) -> Option<Vec<lsp::Location>> {
        let at = &params.text_document_position_params;
        let asked = self.caught_up(&at.text_document)?;
        let (offset, with_declaration) =
            (asked.offset(at.position), params.context.include_declaration);
        let spans = asked.view.references(asked.source, offset, with_declaration);
        Some(spans.into_iter().filter_map(|span| asked.to.location(span)).collect())
    }

    fn prepare_rename(
        &mut self,
        at: &lsp::TextDocumentPositionParams,
    ) -> Result<Option<lsp::PrepareRenamePlaceholder>, String> {
        let Some(asked) = self.caught_up(&at.text_document) else { return Ok(None) };
        let found = asked.view.renamable(asked.source, asked.offset(at.position))?;
        Ok(found.map(|(span, placeholder)| lsp::PrepareRenamePlaceholder {
            range: asked.to.range(span),
            placeholder,
        }))
    }

    fn rename(&mut self, params: &lsp::RenameParams) -> Result<Option<lsp::WorkspaceEdit>, String> {
        let at = &params.text_document_position_params;
        let Some(asked) = self.caught_up(&at.text_document) else { return Ok(None) };
        let change =
            asked.view.rename(asked.source, asked.offset(at.position), &params.new_name)?;
        if let Some(moved) = change.moved.as_ref().filter(|_| !asked.client.moves_files) {
            return Err(format!("this would move `{}`, which the editor cannot do", moved.from));
        }
        let (edit, root) = (asked.to.workspace_edit(&change, asked.client), &asked.to.project.root);
        self.proposed_move = change.moved.map(|moved| (root.join(moved.from), root.join(moved.to)));
        Ok(Some(edit))
    }

    fn search(&mut self, params: &lsp::WorkspaceSymbolParams) -> Vec<lsp::SymbolInformation> {
        let found = self.projects.iter_mut().flat_map(|project| {
            project.analysis.catch_up();
            let mut symbols = project.analysis.view("").search(&params.query);
            symbols.truncate(MAX_SYMBOLS);
            Converter { project, files: &self.files }.flat(symbols)
        });
        found.collect()
    }

    fn before_moves(&mut self, params: &lsp::RenameFilesParams) -> Option<lsp::WorkspaceEdit> {
        let proposed = self.proposed_move.take();
        let places =
            params.files.iter().filter_map(|it| Some((place(&it.old_uri)?, place(&it.new_uri)?)));
        let places: Vec<_> = places.filter(|it| Some(it) != proposed.as_ref()).collect();
        places.iter().for_each(|(from, _)| self.projects.open(from, &self.files));
        let (files, client) = (&self.files, &self.client);
        let edits = self.projects.iter_mut().filter_map(|project| {
            let within = |place| relative(&project.root, place);
            let moves = places
                .iter()
                .filter_map(|(from, to)| Some(Move { from: within(from)?, to: within(to)? }));
            let moves = Some(moves.collect::<Vec<_>>()).filter(|moves| !moves.is_empty())?;
            project.analysis.catch_up();
            let mut change = project.analysis.view("").relocate(&moves);
            let to = Converter { project, files };
            // A project inside this one speaks for its own files.
            change.edits.retain(|&(span, _)| {
                let file = to.project.root.join(to.source(span).path());
                files.root_of(&file).as_ref() == Some(&to.project.root)
            });
            (!change.edits.is_empty()).then(|| to.workspace_edit(&change, client))
        });
        edits.reduce(edits::joined)
    }
}

fn read<P: DeserializeOwned>(params: Value) -> Result<P, ResponseError> {
    serde_json::from_value(params).map_err(|error| failure(ErrorCode::InvalidParams, error))
}

fn reply(result: impl Serialize) -> Result<Value, ResponseError> {
    serde_json::to_value(result).map_err(|error| failure(ErrorCode::InternalError, error))
}

fn refusable(result: Result<impl Serialize, String>) -> Result<Value, ResponseError> {
    reply(result.map_err(|why| failure(ErrorCode::RequestFailed, why))?)
}

fn failure(code: ErrorCode, message: impl ToString) -> ResponseError {
    ResponseError { code: code as i32, message: message.to_string(), data: None }
}
