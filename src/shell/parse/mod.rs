//! From text to [`Node`]s. Nothing outside this module knows which parser does the work.

mod plain;
mod word;

use std::rc::Rc;

use shuck_ast::{
    self as ast, BinaryOp, BuiltinCommand, CaseTerminator, CompoundCommand, ConditionalExpr,
    DeclOperand, RedirectKind, RedirectTarget, Span, Stmt, StmtSeq, StmtTerminator,
};
use shuck_parser::parser::Parser;

use super::Gap;
use super::syntax::{Arm, Assigned, Assignment, Link, Node, Part, Redirect, Word};

pub const LONGEST_LINE: usize = 4 << 20;

/// How deep substitutions nest. Each is parsed once for every level around it.
const DEEPEST: usize = 16;

/// In a heredoc, the parser copies the rest of the text at each substitution.
const MOST_COPYING: usize = 1 << 29;

type Parsed<T> = Result<T, Gap>;

pub fn parse(text: &str) -> Parsed<Node> {
    if text.len() > LONGEST_LINE {
        return Err(Gap::Long);
    }
    plain::parse(text).map_or_else(|| Source { text, depth: 0 }.script(), Ok)
}

#[derive(Clone, Copy)]
struct Source<'s> {
    text: &'s str,
    depth: usize,
}

impl<'s> Source<'s> {
    fn tree(self) -> Parsed<StmtSeq> {
        if self.depth > DEEPEST {
            return Err(Gap::Deep);
        }
        let substitutions = self.text.matches("$(").count();
        if substitutions.saturating_mul(self.text.len()) > MOST_COPYING {
            return Err(Gap::Large);
        }
        let parsed = Parser::new(self.text).parse();
        if parsed.is_err() {
            let shuck_parser::Error::Parse { message, .. } = parsed.strict_error();
            return Err(Gap::Syntax(message));
        }
        Ok(parsed.file.body)
    }

    fn script(self) -> Parsed<Node> {
        self.sequence(&self.tree()?)
    }

    fn inner(self, text: &str) -> Source<'_> {
        Source { text, depth: self.depth + 1 }
    }

    fn at(self, span: Span) -> Parsed<&'s str> {
        self.text.get(span.start.offset()..span.end.offset()).ok_or_else(unsupported)
    }

    fn sequence(self, statements: &StmtSeq) -> Parsed<Node> {
        let mut nodes = each(statements.iter(), |it| self.statement(it))?;
        Ok(if nodes.len() == 1 { nodes.remove(0) } else { Node::Sequence(nodes) })
    }

    fn statement(self, statement: &Stmt) -> Parsed<Node> {
        let mut node = match &statement.command {
            ast::Command::Simple(simple) => {
                // A command that only assigns or redirects has a name with no text.
                let words = std::iter::once(&simple.name).chain(&simple.args);
                let mut words = each(words, |it| self.word(it))?;
                words.retain(|word| !word.is_empty());
                Node::Simple { assignments: self.assignments(&simple.assignments)?, words }
            }
            ast::Command::Builtin(builtin) => self.jump(builtin)?,
            ast::Command::Decl(declaration) => self.declaration(declaration)?,
            ast::Command::Binary(binary) => self.binary(binary)?,
            ast::Command::Compound(compound) => self.compound(compound)?,
            ast::Command::Function(function) => {
                let name = function.static_names().next().ok_or_else(unsupported)?;
                Node::Function(name.to_string(), Rc::new(self.statement(&function.body)?))
            }
            ast::Command::AnonymousFunction(_) => return Err(unsupported()),
        };
        if !statement.redirects.is_empty() {
            let redirects = each(&statement.redirects, |it| self.redirect(it))?;
            node = Node::Redirected(Box::new(node), redirects.into_iter().flatten().collect());
        }
        if let Some(StmtTerminator::Background(_)) = statement.terminator {
            node = Node::Unchecked(Box::new(Node::Subshell(Box::new(node))));
        }
        Ok(if statement.negated { Node::Unchecked(Box::new(node)) } else { node })
    }

    fn jump(self, builtin: &BuiltinCommand) -> Parsed<Node> {
        let (name, first, rest, assignments) = match builtin {
            BuiltinCommand::Break(it) => ("break", &it.depth, &it.extra_args, &it.assignments),
            BuiltinCommand::Continue(it) => {
                ("continue", &it.depth, &it.extra_args, &it.assignments)
            }
            BuiltinCommand::Return(it) => ("return", &it.code, &it.extra_args, &it.assignments),
            BuiltinCommand::Exit(it) => ("exit", &it.code, &it.extra_args, &it.assignments),
        };
        let mut words = each(first.iter().chain(rest), |it| self.word(it))?;
        words.insert(0, vec![Part::Bare(name.to_owned())]);
        Ok(Node::Simple { assignments: self.assignments(assignments)?, words })
    }

    /// `export a=1` becomes a command whose `a=1` is one word, whatever it expands to.
    fn declaration(self, declaration: &ast::DeclClause) -> Parsed<Node> {
        let mut words = vec![vec![Part::Bare(declaration.variant.to_string())]];
        let mut later = Vec::new();
        for operand in &declaration.operands {
            words.push(match operand {
                DeclOperand::Flag(word) | DeclOperand::Dynamic(word) => self.word(word)?,
                DeclOperand::Name(variable) => vec![Part::Literal(variable.name.to_string())],
                DeclOperand::Assignment(assignment) => match self.assignment(assignment)? {
                    Assignment { name, value: Assigned::Text(value), appends: false } => {
                        vec![Part::Literal(name + "="), Part::Quoted(value)]
                    }
                    other => {
                        let name = vec![Part::Literal(other.name.clone())];
                        later.push(other);
                        name
                    }
                },
            });
        }
        let command =
            Node::Simple { assignments: self.assignments(&declaration.assignments)?, words };
        if later.is_empty() {
            return Ok(command);
        }
        Ok(Node::Sequence(vec![command, Node::Simple { assignments: later, words: Vec::new() }]))
    }

    fn assignments(self, assignments: &[ast::Assignment]) -> Parsed<Vec<Assignment>> {
        each(assignments, |it| self.assignment(it))
    }

    fn assignment(self, assignment: &ast::Assignment) -> Parsed<Assignment> {
        let value = match (&assignment.value, &assignment.target.subscript) {
            (ast::AssignmentValue::Scalar(word), None) => Assigned::Text(self.word(word)?),
            (ast::AssignmentValue::Scalar(word), Some(subscript)) => {
                let key = self.unknown(subscript.syntax_text(self.text))?;
                Assigned::Text(vec![key, Part::Unknown(self.word(word)?)])
            }
            (ast::AssignmentValue::Compound(array), _) => {
                Assigned::Array(each(&array.elements, |element| match element {
                    ast::ArrayElem::Sequential(item) => self.word(&item.word),
                    ast::ArrayElem::Keyed { key, value }
                    | ast::ArrayElem::KeyedAppend { key, value } => {
                        let key = self.unknown(key.syntax_text(self.text))?;
                        Ok(vec![key, Part::Unknown(self.word(&value.word)?)])
                    }
                })?)
            }
        };
        Ok(Assignment {
            name: assignment.target.name.to_string(),
            value,
            appends: assignment.append,
        })
    }

    /// Flattens a run of like operators, which the parser nests to the left.
    fn binary(self, mut binary: &ast::BinaryCommand) -> Parsed<Node> {
        let is_pipe = |op| matches!(op, BinaryOp::Pipe | BinaryOp::PipeAll);
        let mut rest = Vec::new();
        let first = loop {
            let link = if binary.op == BinaryOp::Or { Link::Or } else { Link::And };
            rest.push((link, self.statement(&binary.right)?));
            let left = &binary.left;
            match &left.command {
                ast::Command::Binary(inner)
                    if is_pipe(inner.op) == is_pipe(binary.op)
                        && !left.negated
                        && left.redirects.is_empty() =>
                {
                    binary = inner
                }
                _ => break self.statement(left)?,
            }
        };
        rest.reverse();
        if !is_pipe(binary.op) {
            return Ok(Node::Chain(Box::new(first), rest));
        }
        Ok(Node::Pipeline([first].into_iter().chain(rest.into_iter().map(|it| it.1)).collect()))
    }

    fn compound(self, compound: &CompoundCommand) -> Parsed<Node> {
        let boxed = |body| self.sequence(body).map(Box::new);
        let repeat = |condition, body| Ok(Node::While { condition, body: boxed(body)? });
        Ok(match compound {
            CompoundCommand::If(it) => {
                let first = std::iter::once((&it.condition, &it.then_branch));
                let later = it.elif_branches.iter().map(|(condition, body)| (condition, body));
                let arms = each(first.chain(later), |(condition, body)| {
                    Ok(Arm {
                        condition: Node::Unchecked(boxed(condition)?),
                        is_negated: condition.last().is_some_and(|last| last.negated),
                        body: self.sequence(body)?,
                    })
                })?;
                let otherwise = it.else_branch.as_ref().map_or(Ok(Box::new(Node::NOTHING)), boxed);
                Node::If { arms, otherwise: otherwise? }
            }
            CompoundCommand::Case(it) => {
                let mut words = vec![self.word(&it.word)?];
                words.extend(each(it.cases.iter().flat_map(|it| &it.patterns), |it| {
                    self.pattern(it)
                })?);
                let mut branches = each(&it.cases, |case| self.sequence(&case.body))?;
                let choice = if it.cases.iter().all(|it| it.terminator == CaseTerminator::Break) {
                    branches.push(Node::NOTHING);
                    Node::Choice(branches)
                } else {
                    // After `;&` or `;;&`, more than one may run.
                    let optional = |branch| Node::Choice(vec![branch, Node::NOTHING]);
                    Node::Sequence(branches.into_iter().map(optional).collect())
                };
                Node::Sequence(vec![Node::Test(words), choice])
            }
            CompoundCommand::For(it) => {
                let name = it.targets.first().and_then(|target| target.name.as_ref());
                let all = Part::Variable { name: "@".to_owned(), fallback: None };
                let items = match &it.words {
                    Some(words) => each(words, |it| self.word(it))?,
                    None => vec![vec![Part::Quoted(vec![all])]],
                };
                let name = name.ok_or_else(unsupported)?.to_string();
                Node::For { name, items, body: boxed(&it.body)? }
            }
            CompoundCommand::Select(it) => {
                let items = each(&it.words, |it| self.word(it))?;
                Node::For { name: it.variable.to_string(), items, body: boxed(&it.body)? }
            }
            CompoundCommand::ArithmeticFor(it) => {
                let spans = [it.init_span, it.condition_span, it.step_span].into_iter().flatten();
                let header = each(spans, |span| self.arithmetic(self.at(span)?))?;
                repeat(Box::new(Node::Sequence(header)), &it.body)?
            }
            CompoundCommand::While(it) => repeat(boxed(&it.condition)?, &it.body)?,
            CompoundCommand::Until(it) => repeat(boxed(&it.condition)?, &it.body)?,
            CompoundCommand::Subshell(body) => Node::Subshell(boxed(body)?),
            CompoundCommand::BraceGroup(body) => self.sequence(body)?,
            CompoundCommand::Arithmetic(it) => {
                self.arithmetic(it.expr_span.map_or(Ok(""), |span| self.at(span))?)?
            }
            CompoundCommand::Time(it) => {
                it.command.as_ref().map_or(Ok(Node::NOTHING), |it| self.statement(it))?
            }
            CompoundCommand::Conditional(it) => Node::Test(self.conditional(&it.expression)?),
            CompoundCommand::Coproc(it) => {
                Node::Unchecked(Box::new(Node::Subshell(Box::new(self.statement(&it.body)?))))
            }
            CompoundCommand::Repeat(_)
            | CompoundCommand::Foreach(_)
            | CompoundCommand::Always(_) => {
                return Err(unsupported());
            }
        })
    }

    /// Any variable that it names may change.
    fn arithmetic(self, text: &str) -> Parsed<Node> {
        let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let assignments = words.filter(|word| ast::is_shell_variable_name(word)).map(|name| {
            let value = Assigned::Text(vec![Part::Unknown(Vec::new())]);
            Assignment { name: name.to_owned(), value, appends: false }
        });
        let changes = Node::Simple { assignments: assignments.collect(), words: Vec::new() };
        Ok(Node::Sequence(vec![Node::Test(vec![vec![self.unknown(text)?]]), changes]))
    }

    fn conditional(self, expression: &ConditionalExpr) -> Parsed<Vec<Word>> {
        let (mut words, mut pending) = (Vec::new(), vec![expression]);
        while let Some(expression) = pending.pop() {
            match expression {
                ConditionalExpr::Binary(it) => pending.extend([&*it.right, &*it.left]),
                ConditionalExpr::Unary(it) => pending.push(&it.expr),
                ConditionalExpr::Parenthesized(it) => pending.push(&it.expr),
                ConditionalExpr::Word(it) | ConditionalExpr::Regex(it) => {
                    words.push(self.word(it)?)
                }
                ConditionalExpr::Pattern(it) => words.push(self.pattern(it)?),
                ConditionalExpr::VarRef(it) => words.push(vec![self.unknown(self.at(it.span)?)?]),
            }
        }
        Ok(words)
    }

    /// `None` for one that only joins or closes streams.
    fn redirect(self, redirect: &ast::Redirect) -> Parsed<Option<Redirect>> {
        let mut word = match &redirect.target {
            RedirectTarget::Word(word) => self.word(word)?,
            RedirectTarget::Heredoc(heredoc) => self.heredoc(heredoc)?,
        };
        let is_stream = matches!(word.as_slice(), [Part::Bare(fd) | Part::Literal(fd)]
            if fd.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-'));
        let is_stdout = redirect.fd.is_none_or(|fd| fd == 1);
        Ok(Some(match redirect.kind {
            RedirectKind::DupInput | RedirectKind::DupOutput if is_stream => return Ok(None),
            RedirectKind::Input | RedirectKind::DupInput => {
                Redirect::Read { file: word, is_stdin: redirect.fd.is_none_or(|fd| fd == 0) }
            }
            RedirectKind::HereDoc | RedirectKind::HereDocStrip => Redirect::Text(word),
            RedirectKind::HereString => {
                word.push(Part::Literal("\n".to_owned()));
                Redirect::Text(word)
            }
            RedirectKind::Append => Redirect::Write { file: word, is_stdout, appends: true },
            RedirectKind::ReadWrite => {
                Redirect::Write { file: word, is_stdout: false, appends: true }
            }
            RedirectKind::Output
            | RedirectKind::Clobber
            | RedirectKind::OutputBoth
            | RedirectKind::DupOutput => Redirect::Write { file: word, is_stdout, appends: false },
        }))
    }
}

fn each<T, U>(
    items: impl IntoIterator<Item = T>,
    lower: impl FnMut(T) -> Parsed<U>,
) -> Parsed<Vec<U>> {
    items.into_iter().map(lower).collect()
}

fn unsupported() -> Gap {
    Gap::Syntax("it is not bash that forge knows".to_owned())
}
