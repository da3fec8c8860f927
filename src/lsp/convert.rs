//! Between the analysis's values and the protocol's.

use std::ops::Range;

use gen_lsp_types as lsp;

use super::files::Files;
use super::projects::Project;
use crate::base::{Finding, LineIndex, Severity, Span};
use crate::ide::{Completion, Sort, Symbol};
use crate::report;
use crate::workspace::{Source, bundled};

/// A position past the end of its line is at that end.
pub fn offset(text: &str, lines: &LineIndex, position: lsp::Position) -> usize {
    let range = lines.range(position.line as usize);
    let line = text[range.clone()].trim_end_matches(['\r', '\n']);
    let mut units = 0;
    let reached = line.char_indices().find(|(_, c)| {
        units += c.len_utf16();
        units > position.character as usize
    });
    range.start + reached.map_or(line.len(), |(at, _)| at)
}

pub fn bytes(text: &str, lines: &LineIndex, range: lsp::Range) -> Range<usize> {
    let [start, end] = [range.start, range.end].map(|position| offset(text, lines, position));
    start.min(end)..start.max(end)
}

fn position(source: &Source, offset: usize) -> lsp::Position {
    let offset = source.text().floor_char_boundary(offset);
    let line = source.editor_lines().line_of(offset);
    let before =
        source.text().get(source.editor_lines().range(line).start..offset).unwrap_or_default();
    let units = if before.is_ascii() { before.len() } else { before.encode_utf16().count() };
    let narrow = |number| u32::try_from(number).unwrap_or(u32::MAX);
    lsp::Position { line: narrow(line), character: narrow(units) }
}

pub fn markdown(value: String) -> lsp::MarkupContent {
    lsp::MarkupContent { kind: lsp::MarkupKind::Markdown, value }
}

#[derive(Clone, Copy)]
pub struct Converter<'a> {
    pub project: &'a Project,
    pub files: &'a Files,
}

impl Converter<'_> {
    pub fn range(self, span: Span) -> lsp::Range {
        let source = self.source(span);
        lsp::Range { start: position(source, span.start), end: position(source, span.end) }
    }

    pub fn uri(self, path: &str) -> Option<lsp::Uri> {
        self.name(path).map(|(uri, _)| uri)
    }

    pub fn location(self, span: Span) -> Option<lsp::Location> {
        Some(lsp::Location { uri: self.uri(self.source(span).path())?, range: self.range(span) })
    }

    pub fn diagnostic(self, finding: &Finding) -> lsp::Diagnostic {
        let related = finding.notes.iter().filter_map(|note| {
            let (location, message) = (self.location(note.span)?, note.message.clone());
            Some(lsp::DiagnosticRelatedInformation { location, message })
        });
        lsp::Diagnostic {
            range: self.range(finding.span),
            severity: Some(match finding.severity {
                Severity::Error => lsp::DiagnosticSeverity::Error,
                Severity::Warning => lsp::DiagnosticSeverity::Warning,
            }),
            code: Some(lsp::Code::String(finding.rule.name.to_owned())),
            code_description: None,
            source: Some("forge".to_owned()),
            message: lsp::Message::String(report::message_with_help(finding)),
            tags: None,
            related_information: (!finding.notes.is_empty()).then(|| related.collect()),
            data: None,
        }
    }

    pub fn text_edit(self, (span, text): &(Span, String)) -> lsp::TextEdit {
        lsp::TextEdit { range: self.range(*span), new_text: text.clone() }
    }

    pub fn completions(self, typed: Span, found: Vec<Completion>) -> Vec<lsp::CompletionItem> {
        let range = self.range(typed);
        let item = |(rank, it): (usize, Completion)| lsp::CompletionItem {
            kind: Some(icons(it.sort).0),
            detail: Some(it.detail).filter(|detail| !detail.is_empty()),
            documentation: (!it.docs.trim().is_empty()).then(|| markdown(it.docs).into()),
            sort_text: Some(format!("{rank:05}")),
            text_edit: Some(
                lsp::TextEdit { range, new_text: format!("{}{}", it.label, it.suffix) }.into(),
            ),
            label: it.label,
            ..Default::default()
        };
        found.into_iter().enumerate().map(item).collect()
    }

    pub fn nested(self, symbol: Symbol) -> lsp::DocumentSymbol {
        #[expect(deprecated, reason = "the protocol's type still has the field")]
        lsp::DocumentSymbol {
            name: symbol.name,
            detail: Some(symbol.detail),
            kind: icons(symbol.sort).1,
            tags: None,
            deprecated: None,
            range: self.range(symbol.extent),
            selection_range: self.range(symbol.span),
            children: Some(symbol.children.into_iter().map(|child| self.nested(child)).collect()),
        }
    }

    pub fn flat(self, symbols: Vec<Symbol>) -> Vec<lsp::SymbolInformation> {
        let with_children = |Symbol { name, detail, sort, span, children, .. }| {
            let base_symbol_information = lsp::BaseSymbolInformation {
                name,
                kind: icons(sort).1,
                tags: None,
                container_name: Some(detail),
            };
            #[expect(deprecated, reason = "the protocol's type still has the field")]
            let own = (self.location(span)).map(|location| lsp::SymbolInformation {
                deprecated: None,
                location,
                base_symbol_information,
            });
            own.into_iter().chain(self.flat(children))
        };
        symbols.into_iter().flat_map(with_children).collect()
    }

    pub fn source(&self, span: Span) -> &Source {
        self.project.analysis.workspace().source(span.file)
    }

    pub fn name(self, path: &str) -> Option<(lsp::Uri, Option<i32>)> {
        let workspace = self.project.analysis.workspace();
        let file = if bundled::is_bundled(path) {
            self.files.copy_of(workspace.open(path))?
        } else {
            self.project.root.join(path)
        };
        self.files.names(&file).pop()
    }
}

fn icons(sort: Sort) -> (lsp::CompletionItemKind, lsp::SymbolKind) {
    use gen_lsp_types::{CompletionItemKind as Item, SymbolKind as Symbol};
    match sort {
        Sort::Keyword => (Item::Keyword, Symbol::Key),
        Sort::Field => (Item::Field, Symbol::Field),
        Sort::Declaration => (Item::Struct, Symbol::Struct),
        Sort::Variable => (Item::Variable, Symbol::Constant),
        Sort::Function => (Item::Function, Symbol::Function),
        Sort::Value => (Item::EnumMember, Symbol::EnumMember),
        Sort::File => (Item::File, Symbol::Module),
        Sort::Folder => (Item::Folder, Symbol::Package),
        Sort::Heading => (Item::Reference, Symbol::String),
    }
}
