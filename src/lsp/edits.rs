//! A change as an editor can apply it.

use gen_lsp_types as lsp;

use super::capabilities::Client;
use super::convert::Converter;
use crate::ide::Change;

impl Converter<'_> {
    /// The edits to one file must be next to each other.
    pub fn workspace_edit(self, change: &Change, client: &Client) -> lsp::WorkspaceEdit {
        let uri = |path: &str| self.files.uri(&self.project.root.join(path));
        let by_file = change.edits.chunk_by(|a, b| a.0.file == b.0.file);
        let by_file: Vec<_> =
            by_file.map(|edits| (self.source(edits[0].0).path(), edits)).collect();
        // An editor may leave a buffer behind when its folder moves, or save it there again. So the
        // move goes first, unless the edits to what moves fit only such a buffer.
        let first = change.moved.as_ref().filter(|moved| {
            let mut carried = by_file.iter().filter(|(path, _)| moved.apply(path).is_some());
            carried.all(|(path, _)| self.project.analysis.is_saved(path))
        });
        let named = by_file.iter().filter_map(|(path, edits)| {
            let name = match first.and_then(|moved| moved.apply(path)) {
                Some(new) => (uri(&new), None),
                None => self.name(path)?,
            };
            Some((name, edits.iter().map(|edit| self.text_edit(edit))))
        });
        if !client.has_versions && change.moved.is_none() {
            let changes = named.map(|((uri, _), edits)| (uri, edits.collect())).collect();
            return lsp::WorkspaceEdit { changes: Some(changes), ..Default::default() };
        }
        let edits = named.map(|((uri, version), edits)| {
            let text_document_identifier = lsp::TextDocumentIdentifier { uri };
            let text_document =
                lsp::OptionalVersionedTextDocumentIdentifier { version, text_document_identifier };
            lsp::TextDocumentEdit { text_document, edits: edits.map(Into::into).collect() }.into()
        });
        let mut steps: Vec<lsp::DocumentChange> = edits.collect();
        if let Some(moved) = &change.moved {
            let (old_uri, new_uri) = (uri(&moved.from), uri(&moved.to));
            let step = lsp::RenameFile { old_uri, new_uri, options: None, annotation_id: None };
            steps.insert(if first.is_some() { 0 } else { steps.len() }, step.into());
        }
        lsp::WorkspaceEdit { document_changes: Some(steps), ..Default::default() }
    }
}

/// Two edits of different files, as one.
pub fn joined(mut first: lsp::WorkspaceEdit, second: lsp::WorkspaceEdit) -> lsp::WorkspaceEdit {
    if let Some(changes) = second.changes {
        first.changes.get_or_insert_default().extend(changes);
    }
    if let Some(steps) = second.document_changes {
        first.document_changes.get_or_insert_default().extend(steps);
    }
    first
}
