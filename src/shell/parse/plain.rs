//! A shortcut for the lines that agents type most: words, quotes with nothing to expand, lists, pipes,
//! redirections and a message in a heredoc. Starting the full parser would be a good part of the hook's time.

use crate::shell::syntax::{Link, Node, Part, Redirect, Word};

/// The words that mean more than a program's name at the start of a command.
const RESERVED: &str = "if then elif else fi for select while until do done case in esac function time \
    coproc break continue return exit export declare typeset local readonly alias shopt";

/// `None` if the line is anything more, or anything less.
pub fn parse(line: &str) -> Option<Node> {
    let mut reader = Reader(line.trim_matches([' ', '\n']));
    let mut nodes = vec![reader.chain()?];
    while reader.takes(";") || reader.takes("\n") {
        nodes.push(reader.chain()?);
    }
    reader
        .0
        .is_empty()
        .then(|| if nodes.len() == 1 { nodes.remove(0) } else { Node::Sequence(nodes) })
}

/// Holds what is left of the line.
struct Reader<'t>(&'t str);

impl Reader<'_> {
    fn takes(&mut self, token: &str) -> bool {
        self.0 = self.0.trim_start_matches(' ');
        self.0.strip_prefix(token).inspect(|rest| self.0 = rest).is_some()
    }

    fn chain(&mut self) -> Option<Node> {
        let (first, mut rest) = (self.pipeline()?, Vec::new());
        while let Some((_, link)) =
            [("&&", Link::And), ("||", Link::Or)].into_iter().find(|it| self.takes(it.0))
        {
            rest.push((link, self.pipeline()?));
        }
        Some(if rest.is_empty() { first } else { Node::Chain(Box::new(first), rest) })
    }

    fn pipeline(&mut self) -> Option<Node> {
        let mut stages = vec![self.command()?];
        while !self.0.starts_with("||") && self.takes("|") {
            stages.push(self.command()?);
        }
        Some(if stages.len() == 1 { stages.remove(0) } else { Node::Pipeline(stages) })
    }

    fn command(&mut self) -> Option<Node> {
        let (mut words, mut redirects) = (vec![self.word()?], None::<Vec<Redirect>>);
        let [Part::Bare(name)] = &words[0][..] else { return None };
        if name.contains('=') || RESERVED.split(' ').any(|word| word == name) {
            return None;
        }
        loop {
            let mut operators =
                [("2>", false, false), (">>", true, true), (">", true, false)].into_iter();
            if self.takes("2>&1") {
                self.is_at_break().then_some(())?;
                redirects.get_or_insert_default();
            } else if let Some((_, is_stdout, appends)) = operators.find(|it| self.takes(it.0)) {
                redirects.get_or_insert_default().push(Redirect::Write {
                    file: self.word()?,
                    is_stdout,
                    appends,
                });
            } else if self.is_at_break() {
                break;
            } else {
                words.push(self.word()?);
            }
        }
        let command = Node::Simple { assignments: Vec::new(), words };
        Some(match redirects {
            Some(redirects) => Node::Redirected(Box::new(command), redirects),
            None => command,
        })
    }

    fn is_at_break(&self) -> bool {
        self.0.bytes().next().is_none_or(|byte| b" \n;&|".contains(&byte))
    }

    fn word(&mut self) -> Option<Word> {
        self.0 = self.0.trim_start_matches(' ');
        let mut word = Vec::new();
        while !self.is_at_break() {
            let (part, rest) = if let Some(rest) = self.0.strip_prefix('\'') {
                let (text, rest) = rest.split_once('\'')?;
                (Part::Literal(text.to_owned()), rest)
            } else if let Some(rest) = self.0.strip_prefix("\"$(cat <<'") {
                heredoc(rest)?
            } else if let Some(rest) = self.0.strip_prefix('"') {
                let (text, rest) = rest.split_once('"')?;
                let is_plain = !text.is_empty() && !text.contains(['$', '`', '\\']);
                (is_plain.then(|| Part::Quoted(vec![Part::Literal(text.to_owned())]))?, rest)
            } else {
                let is_plain =
                    |byte: &u8| byte.is_ascii_alphanumeric() || b"-_./:,=+@%^~*?".contains(byte);
                let (text, rest) = self.0.split_at(self.0.bytes().take_while(is_plain).count());
                (Part::Bare((!text.is_empty()).then(|| text.to_owned())?), rest)
            };
            word.push(part);
            self.0 = rest;
        }
        (!word.is_empty()).then_some(word)
    }
}

/// The rest of `"$(cat <<'END' … END)"`, which is how agents write a commit's message.
fn heredoc(text: &str) -> Option<(Part, &str)> {
    let (delimiter, lines) = text.split_once('\'')?;
    let lines = lines.strip_prefix('\n')?;
    let is_plain = !delimiter.is_empty() && delimiter.bytes().all(|it| it.is_ascii_alphabetic());
    // In a substitution, bash may take a line that only starts with the delimiter for the end.
    let body = lines.split_inclusive('\n').take_while(|line| !line.starts_with(delimiter));
    let (body, rest) = lines.split_at(body.map(str::len).sum());
    let rest = rest.strip_prefix(delimiter)?.strip_prefix('\n')?;
    let rest = rest.trim_start_matches(' ').strip_prefix(")\"").filter(|_| is_plain)?;
    let cat = Node::Simple { assignments: Vec::new(), words: vec![vec![Part::Bare("cat".into())]] };
    let input = vec![Redirect::Text(vec![Part::Literal(body.to_owned())])];
    Some((Part::Quoted(vec![Part::Output(Node::Redirected(Box::new(cat), input))]), rest))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::Source;

    #[test]
    fn it_agrees_with_the_full_parser() {
        let common =
            prop::sample::select(&["a", " b", " -c", " 'd $e'", " \"f; g\"", " ~/*.h"][..]);
        let rare = "( ?(&&|\\|\\||\\||;|\n|>|>>|2>|2>&1|&) ?| (if|done|time|2|[-.:,=+@%^~*?#!]{1,2})|['\"(){}<\\\\$\t])";
        let message =
            " \"\\$\\(cat <<'END'\n(([a $`]|END|END\\)|\\$\\(b\\)){0,3}\n){0,2}END\n ?\\)\"";
        let pieces = prop::collection::vec(
            prop_oneof![9 => common.prop_map(str::to_owned), 3 => rare, 1 => message],
            1..9,
        );
        let taken = std::cell::Cell::new(0);
        let result = crate::base::seeded(4000).run(&pieces, |pieces| {
            let text = &pieces.concat();
            if let Some(node) = super::parse(text) {
                taken.set(taken.get() + 1);
                prop_assert_eq!(Some(node), Source { text, depth: 0 }.script().ok());
            }
            Ok(())
        });
        result.unwrap();
        assert!(taken.get() > 500, "only {taken:?} lines were plain");
    }
}
