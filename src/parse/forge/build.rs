//! From pest's pairs to the syntax tree.

use std::sync::LazyLock;

use pest::pratt_parser::{Assoc, Op, PrattParser};

use super::SYNTAX;
use super::ast::{
    Binding, Block, Each, Entry, EntryKind, Expr, ExprKind, Field, Operator, Statement, Trigger,
    TypeName, Use, Word,
};
use super::{MAX_DEPTH, Rule, error};
use crate::base::{FileId, Finding, Span, Spanned};

pub type Pair<'t> = pest::iterators::Pair<'t, Rule>;

static PRECEDENCE: LazyLock<PrattParser<Rule>> = LazyLock::new(|| {
    PrattParser::new()
        .op(Op::infix(Rule::or, Assoc::Left))
        .op(Op::infix(Rule::and, Assoc::Left))
        .op(Op::prefix(Rule::not))
        .op(Op::infix(Rule::comparison, Assoc::Left))
        .op(Op::infix(Rule::sum, Assoc::Left))
});

pub struct Builder<'t> {
    pub file: FileId,
    pub text: &'t str,
    pub errors: Vec<Finding>,
}

impl<'t> Builder<'t> {
    /// Pest counts the spaces after an optional part that is absent.
    pub fn span(&self, pair: &Pair<'_>) -> Span {
        let start = pair.as_span().start();
        self.file.span(start..start + pair.as_str().trim_end().len())
    }

    pub fn entries(&mut self, pair: Pair<'t>) -> Vec<Entry> {
        pair.into_inner().filter_map(|pair| self.entry(pair)).collect()
    }

    fn entry(&mut self, pair: Pair<'t>) -> Option<Entry> {
        let span = self.span(&pair);
        let kind = match pair.as_rule() {
            Rule::binding => EntryKind::Binding(self.binding(pair)?),
            Rule::import => EntryKind::Use(self.import(pair)?),
            Rule::field => EntryKind::Field(self.field(pair)?),
            Rule::statement => EntryKind::Statement(self.statement(pair)?),
            Rule::broken_declaration => self.broken(Rule::declaration, pair),
            Rule::broken_entry => self.broken(Rule::entry, pair),
            _ => return None,
        };
        Some(Entry::new(kind, span))
    }

    fn broken(&mut self, intended: Rule, pair: Pair<'t>) -> EntryKind {
        self.errors.push(error::explain(intended, self.text, self.span(&pair)));
        EntryKind::Broken(self.words(pair))
    }

    fn binding(&mut self, pair: Pair<'t>) -> Option<Binding> {
        let mut parts = pair.into_inner();
        let is_param = parts.next()?.as_str() == "param";
        let mut binding =
            Binding { is_param, name: self.word(&parts.next()?), ty: None, value: None };
        for part in parts {
            match part.as_rule() {
                Rule::type_name => {
                    let is_list = part.as_str().starts_with('[');
                    binding.ty = Some(TypeName { is_list, choices: self.words(part) });
                }
                Rule::expr => binding.value = Some(self.expr(part)),
                _ => {}
            }
        }
        Some(binding)
    }

    fn import(&mut self, pair: Pair<'t>) -> Option<Use> {
        let mut parts = pair.into_inner().skip(1);
        let target = parts.next()?;
        Some(Use {
            is_path: target.as_rule() != Rule::ruleset_name,
            target: self.word_or_string(target)?,
            block: parts.next().map(|block| self.block(block)),
        })
    }

    fn field(&mut self, pair: Pair<'t>) -> Option<Field> {
        let mut parts = pair.into_inner();
        let key = self.word_or_string(parts.next()?)?;
        let value = parts.next_back()?;
        let value = match value.as_rule() {
            Rule::block => {
                let span = self.span(&value);
                Expr::new(ExprKind::Record(self.block(value)), span)
            }
            _ => self.expr(value),
        };
        Some(Field { key, value })
    }

    fn statement(&mut self, pair: Pair<'t>) -> Option<Statement> {
        let mut parts = pair.into_inner();
        let mut statement = Statement {
            keyword: self.word(&parts.next()?),
            args: Vec::new(),
            triggers: Vec::new(),
            value: None,
            targets: None,
            block: None,
        };
        let mut sign = None;
        for part in parts {
            match (part.as_rule(), sign) {
                (rule @ (Rule::equals | Rule::arrow), _) => sign = Some(rule),
                (Rule::expr, None) => statement.args.push(self.expr(part)),
                (Rule::expr, Some(Rule::equals)) => statement.value = Some(self.expr(part)),
                (Rule::expr, Some(_)) => statement.targets = Some(self.expr(part)),
                (Rule::trigger, _) => {
                    let mut words = part.into_inner().map(|word| self.word(&word));
                    statement.triggers.push(Trigger { phase: words.next(), event: words.next()? });
                }
                (Rule::word, _) => {
                    statement.triggers.push(Trigger { phase: None, event: self.word(&part) });
                }
                (Rule::block, _) => statement.block = Some(self.block(part)),
                _ => {}
            }
        }
        Some(statement)
    }

    fn block(&mut self, pair: Pair<'t>) -> Block {
        let span = self.span(&pair);
        match pair.clone().into_inner().next_back() {
            Some(end) if end.as_rule() == Rule::unclosed => {
                let brace = Span { end: span.start + 1, ..span };
                self.errors.push(SYNTAX.at(brace, "this `{` is never closed").help("add a `}`"));
            }
            Some(end) if end.as_rule() == Rule::stray => {
                let message = "expected the end of the line after this block";
                self.errors.push(SYNTAX.at(self.span(&end), message));
            }
            _ => {}
        }
        Block { span, entries: self.entries(pair) }
    }

    pub fn expr(&mut self, pair: Pair<'t>) -> Expr {
        let (file, span) = (self.file, self.span(&pair));
        let span_of = |pair: &Pair<'_>| file.span(pair.as_span().start()..pair.as_span().end());
        // `and` and `or` make flat lists. Other chains nest, so their length is limited.
        let (built, depth) = PRECEDENCE
            .map_primary(|operand| (self.operand(operand), 0))
            .map_prefix(|not, (inner, depth): (Expr, usize)| {
                let span = span_of(&not).to(inner.span);
                (Expr::new(ExprKind::Not(Box::new(inner)), span), depth + 1)
            })
            .map_infix(|(left, left_depth), operator, (right, right_depth)| {
                let nests = !matches!(operator.as_rule(), Rule::and | Rule::or);
                let depth = left_depth.max(right_depth) + usize::from(nests);
                let operator = Spanned::new(operator.as_str(), span_of(&operator));
                (if depth > MAX_DEPTH { left } else { join(left, &operator, right) }, depth)
            })
            .parse(pair.into_inner().filter(|part| part.as_rule() != Rule::comment));
        if depth > MAX_DEPTH {
            self.errors.push(error::too_deep(span));
            return Expr::new(ExprKind::Broken, span);
        }
        built
    }

    fn operand(&mut self, pair: Pair<'t>) -> Expr {
        let span = self.span(&pair);
        let kind = match pair.as_rule() {
            Rule::int => pair.as_str().parse().map(ExprKind::Int).ok().or_else(|| {
                self.errors.push(SYNTAX.at(span, "this number is too large"));
                None
            }),
            Rule::regex => {
                pair.into_inner().next().map(|text| ExprKind::Regex(text.as_str().to_owned()))
            }
            Rule::list => Some(ExprKind::List(self.exprs(pair))),
            Rule::group => self.exprs(pair).pop().map(Box::new).map(ExprKind::Group),
            Rule::conditional => self.exprs(pair).try_into().ok().map(ExprKind::If),
            Rule::call => self.call(pair),
            _ => Some(ExprKind::Text(self.parts(pair))),
        };
        Expr::new(kind.unwrap_or(ExprKind::Broken), span)
    }

    fn call(&mut self, pair: Pair<'t>) -> Option<ExprKind> {
        let span = self.span(&pair);
        let last = pair.clone().into_inner().next_back()?;
        let name = self.words(pair);
        if last.as_rule() != Rule::arguments {
            return Some(ExprKind::Name(name));
        }
        let has_body = last.clone().into_inner().any(|part| part.as_rule() == Rule::colon);
        let args = self.exprs(last);
        if !has_body {
            return Some(ExprKind::Call(name, args));
        }
        each(name, args).map(Box::new).map(ExprKind::Each).or_else(|| {
            let fault = SYNTAX.at(span, "a `:` needs `item in list` before it");
            self.errors.push(fault.help("write it as `any(item in list: condition)`"));
            None
        })
    }

    fn exprs(&mut self, pair: Pair<'t>) -> Vec<Expr> {
        let exprs = pair.into_inner().filter(|part| part.as_rule() == Rule::expr);
        exprs.map(|expr| self.expr(expr)).collect()
    }

    fn word(&self, pair: &Pair<'_>) -> Word {
        Word::new(pair.as_str().to_owned(), self.span(pair))
    }

    fn words(&self, pair: Pair<'_>) -> Vec<Word> {
        let words = pair.into_inner().filter(|part| part.as_rule() == Rule::word);
        words.map(|word| self.word(&word)).collect()
    }

    fn word_or_string(&mut self, pair: Pair<'t>) -> Option<Word> {
        if !matches!(pair.as_rule(), Rule::short_string | Rule::long_string) {
            return Some(self.word(&pair));
        }
        let string = self.operand(pair);
        let text = string.value.literal();
        if text.is_none() {
            self.errors.push(SYNTAX.at(string.span, "this string cannot interpolate"));
        }
        Some(Word::new(text?.to_owned(), string.span))
    }
}

fn join(left: Expr, operator: &Spanned<&str>, right: Expr) -> Expr {
    let span = left.span.to(right.span);
    let extended = |mut terms: Vec<Expr>, last| {
        terms.push(last);
        terms
    };
    let kind = match (operator.value, left.value) {
        ("and", ExprKind::And(terms)) => ExprKind::And(extended(terms, right)),
        ("or", ExprKind::Or(terms)) => ExprKind::Or(extended(terms, right)),
        ("and", first) => ExprKind::And(vec![Expr::new(first, left.span), right]),
        ("or", first) => ExprKind::Or(vec![Expr::new(first, left.span), right]),
        (sign, first) => sign.parse().map_or(ExprKind::Broken, |known| {
            let sides = Box::new([Expr::new(first, left.span), right]);
            ExprKind::Binary(Spanned::new(known, operator.span), sides)
        }),
    };
    Expr::new(kind, span)
}

fn each(name: Vec<Word>, args: Vec<Expr>) -> Option<Each> {
    let [quantifier] = name.try_into().ok()?;
    let [head, body] = args.try_into().ok()?;
    let ExprKind::Binary(Spanned { value: Operator::In, .. }, sides) = head.value else {
        return None;
    };
    let [item, list] = *sides;
    Some(Each { quantifier, item: item.value.word()?.clone(), list, body })
}
