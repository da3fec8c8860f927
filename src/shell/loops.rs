//! Follows the rounds of `for` and `while`.

use super::state::{Flow, State, distinct, merged};
use super::syntax::{Node, Word};
use super::walk::{Context, Walker};
use crate::base::partial::HOLE;

impl Walker<'_> {
    pub fn for_loop(
        &mut self,
        name: &str,
        items: &[Word],
        body: &Node,
        mut state: State,
        context: &Context,
    ) -> Vec<State> {
        let items = self.fields(items, &mut state, context);
        if items.is_empty() {
            let mut unreached = state.clone();
            unreached.scope.set(name, HOLE);
            self.walk(body, unreached, &context.unchecked());
        }
        self.rounds(items, state, |walker, item, mut states| {
            states.iter_mut().for_each(|state| _ = state.scope.set(name, item.clone()));
            walker.advance(body, states, &context.unchecked(), State::is_live)
        })
    }

    pub fn while_loop(
        &mut self,
        condition: &Node,
        body: &Node,
        state: State,
        context: &Context,
    ) -> Vec<State> {
        let round = |walker: &mut Self, input: &str, states| {
            let context = Context { input: input.into(), ..context.unchecked() };
            let states = walker.advance(condition, states, &context, State::is_live);
            walker.advance(body, states, &context, State::is_live)
        };
        let input = &*context.input;
        if condition.starts_with(&["read"]) && input.lines().any(|line| !line.contains(HOLE)) {
            return self.rounds(input.lines(), state, round);
        }
        // Two rounds show what changes. A third, with that unknown, stands for all the rest.
        let mut seen = vec![state];
        for is_last in [false, false, true] {
            let Some(start) = (if is_last { merged(seen.clone()) } else { seen.last().cloned() })
            else {
                break;
            };
            let mut ends = self.rounds([input], start, round);
            ends.retain(|end| !seen.contains(end));
            if ends.is_empty() {
                break;
            }
            seen.append(&mut ends);
        }
        seen
    }

    /// Runs a loop's body for each item. A `break` or a `continue` is taken as either.
    fn rounds<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        state: State,
        mut round: impl FnMut(&mut Self, T, Vec<State>) -> Vec<State>,
    ) -> Vec<State> {
        let (mut states, mut left) = (vec![state], Vec::new());
        for item in items {
            states = round(self, item, states);
            for state in states.iter_mut().filter(|state| state.flow == Flow::Breaking) {
                state.flow = Flow::Running;
                left.push(state.clone());
            }
            left = distinct(left);
        }
        states.append(&mut left);
        states
    }
}
