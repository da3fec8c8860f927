//! Functions, routes and quantifiers.

use super::name::dotted;
use super::{Context, Typed};
use crate::base::{Span, Spanned, normalised, words};
use crate::check::errors::{CYCLE, TOO_COMPLEX, TYPE_MISMATCH, UNKNOWN_NAME};
use crate::check::symbols::{Definition, Meaning};
use crate::check::{Checker, every};
use crate::model::{Builtin, Events, Expr, Kind, Name, Quantifier, Type};
use crate::parse::forge::ast::{self, Each, Word};

/// The functions that only the compiler runs.
pub const INCLUDERS: [&str; 3] = ["file", "template", "external"];

/// Each level multiplies the work of the one around it.
const MAX_QUANTIFIERS: usize = 3;

impl<'a> Checker<'a> {
    pub(super) fn call(
        &mut self,
        callee: &'a [Word],
        args: &'a [ast::Expr],
        span: Span,
    ) -> Option<Typed> {
        let name = dotted(callee);
        let (first, last) = (callee.first()?, callee.last()?);
        let name_span = first.span.to(last.span);
        if let Ok(builtin) = name.parse() {
            self.symbols.builtins.push((name_span, builtin));
            self.available(&name, Builtin::events(builtin), name_span)?;
            let (args, ty) = self.arguments(builtin, args, span)?;
            return Some(Typed::new(Expr::Call(builtin, args), ty));
        }
        let is_includer = INCLUDERS.contains(&&*name);
        let route_name = name.strip_prefix("route.").unwrap_or(&name);
        if !is_includer && self.names.find(Kind::Route, route_name).is_none() {
            let unknown = match name.parse::<Quantifier>() {
                Ok(_) => TYPE_MISMATCH.at(span, format!("expected `{name}(item in list: …)`")),
                Err(_) if self.names.dropped_at(route_name, &[Kind::Route]).is_some() => {
                    return self.reference(last, &[Kind::Route]).and(None);
                }
                Err(_) => self.unknown(&name, name_span)?,
            };
            return self.fail(unknown);
        }
        self.arity(&name, (1, 1), args.len(), span)?;
        if is_includer { self.includer(&name, &args[0]) } else { self.route_call(last, &args[0]) }
    }

    /// The arguments of a builtin, and the type of its result.
    pub(in crate::check) fn arguments(
        &mut self,
        builtin: Builtin,
        args: &'a [ast::Expr],
        span: Span,
    ) -> Option<(Vec<Expr>, Type)> {
        let signature = builtin.signature();
        let Some(params) = signature.params else {
            let message = format!("`{builtin}` is not a function");
            return self.fail(TYPE_MISMATCH.at(span, message).help("remove the brackets"));
        };
        self.arity(builtin.name(), signature.arity, args.len(), span)?;
        let mut result = signature.result;
        let params = params.iter().chain(params.last().into_iter().cycle());
        let checked = every(args.iter().zip(params).map(|(arg, param)| {
            let typed = self.infer(arg, param)?;
            if let (Type::Any, Some(item)) = (param.innermost(), typed.ty.item()) {
                result = result.with_item(item);
            }
            self.coerce(typed, param, arg.span)
        }))?;

        let mut terms = checked.iter().zip(args).map(|(term, arg)| (term, arg.span));
        match builtin {
            Builtin::CmdHas | Builtin::CmdValue | Builtin::CmdValues => {
                self.scope.options.extend(terms.filter_map(|(term, span)| match term {
                    Expr::Text(option) => Some(Spanned::new(option.clone(), span)),
                    _ => None,
                }));
            }
            // What an agent wrote must never reach a shell.
            Builtin::Succeeds => {
                let (line, span) = terms.next()?;
                self.constant::<String>(Spanned::new(line.clone(), span))?;
            }
            _ => {}
        }
        Some((checked, result))
    }

    fn arity(
        &mut self,
        name: &str,
        (least, most): (usize, usize),
        given: usize,
        span: Span,
    ) -> Option<()> {
        let wanted = match most {
            _ if (least..=most).contains(&given) => return Some(()),
            usize::MAX => format!("at least {}", words::count(least, "argument")),
            _ if least == most => words::count(most, "argument"),
            _ => format!("{least} to {most} arguments"),
        };
        self.fail(TYPE_MISMATCH.at(span, format!("`{name}` takes {wanted}, and has {given}")))
    }

    fn includer(&mut self, function: &str, arg: &'a ast::Expr) -> Option<Typed> {
        let text = Spanned::new(self.value(arg, &Type::Text)?, arg.span);
        if function == "external" {
            let name = Name { kind: Kind::Skill, name: text.value };
            return Some(Typed::new(Expr::Name(name), Type::reference(Kind::Skill)));
        }
        let source = self.include(&text)?;
        if function == "file" {
            let text = normalised(source.text());
            return Some(Typed::new(Expr::Text(text), Type::Text));
        }
        let whole = source.span(0..source.text().len());
        if self.scope.is_inside(whole) {
            return self.fail(CYCLE.at(arg.span, format!("`{}` includes itself", source.path())));
        }
        let parts = self.template(source)?;
        self.inside(whole, arg.span, self.scope.file, |checker| checker.text(parts))
    }

    fn route_call(&mut self, name: &Word, path: &'a ast::Expr) -> Option<Typed> {
        self.reference(name, &[Kind::Route])?;
        if self.scope.context == Context::Constant {
            self.available(&name.value, Events::All, name.span)?;
        }
        let path = self.check(path, &Type::Path)?;
        let route = self.model.routes.iter().find(|route| route.name == name.value)?;
        let call = Expr::Route(Box::new(route.routing()), Box::new(path));
        Some(Typed::new(call, Type::list(Type::Ref(Kind::INVOKED.into()))))
    }

    pub(super) fn each(&mut self, each: &'a Each) -> Option<Typed> {
        let Each { quantifier: word, item, list, body } = each;
        let Ok(quantifier) = word.value.parse() else {
            let unknown = UNKNOWN_NAME.at(word.span, format!("`{}` takes no `:`", word.value));
            return self.fail(unknown.help("`any`, `all`, `count`, `filter` and `map` do"));
        };
        if self.scope.items.len() >= MAX_QUANTIFIERS {
            let message = format!("quantifiers nest at most {MAX_QUANTIFIERS} deep");
            return self.fail(TOO_COMPLEX.at(word.span, message));
        }
        let any_list = Type::list(Type::Any);
        let typed = self.infer(list, &any_list)?;
        let item_type = typed.ty.item().cloned().unwrap_or(Type::Any);
        let list = self.coerce(typed, &any_list, list.span)?;

        let known = self.symbols.definitions.iter().rposition(|known| known.span == item.span);
        let definition = known.unwrap_or_else(|| {
            let (name, meaning) = (item.value.clone(), Meaning::Item(item_type.clone()));
            self.symbols.define(Definition { name, meaning, span: item.span, extent: body.span })
        });
        self.scope.items.push((&item.value, item_type.clone(), definition));
        let body = match quantifier {
            Quantifier::Map => self.infer(body, &Type::Any),
            _ => self.check(body, &Type::Bool).map(|expr| Typed { expr, ty: Type::Bool }),
        };
        self.scope.items.pop();
        let body = body?;

        let ty = match quantifier {
            Quantifier::Any | Quantifier::All => Type::Bool,
            Quantifier::Count => Type::Int,
            Quantifier::Filter => Type::list(item_type),
            Quantifier::Map => Type::list(body.ty),
        };
        Some(Typed::new(Expr::Each(quantifier, Box::new([list, body.expr])), ty))
    }
}
