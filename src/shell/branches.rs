//! Follows `&&`, `||` and `if`.

use std::rc::Rc;

use super::state::{Flow, State, distinct};
use super::syntax::{Arm, Link, Node};
use super::walk::{Context, Walker};

/// Commands that are there to fail at times.
const TESTS: &[&str] = &[
    "[",
    "[[",
    "test",
    "false",
    "grep",
    "rg",
    "diff",
    "cmp",
    "pgrep",
    "which",
    "type",
    "command -v",
    "git diff",
    "git diff-index",
    "git grep",
    "git merge-base",
    "git rev-parse",
    "git show-ref",
];

impl Walker<'_> {
    pub fn chain(
        &mut self,
        first: &Node,
        rest: &[(Link, Node)],
        state: State,
        context: &Context,
    ) -> Vec<State> {
        let last_or = rest.iter().rposition(|(link, _)| *link == Link::Or);
        let context_of = |index: usize| Context {
            is_decisive: context.is_decisive && last_or.is_none_or(|or| index > or + 1),
            heeds_errexit: context.heeds_errexit && last_or.is_none() && index == rest.len(),
            ..context.clone()
        };
        let printed = state.printed.clone();
        let before = vec![state.clone()];
        let mut states = self.walk(first, state, &context_of(0));
        let mut undone = overtaken(before, &states);
        let (mut previous, mut skipping) = (first, Vec::new());
        for (index, (link, node)) in rest.iter().enumerate() {
            let context = context_of(index + 1);
            let before = states.clone();
            if *link == Link::Or {
                self.look_at(node, std::mem::take(&mut undone), &context);
                states.append(&mut skipping);
                let mut failing = states.clone();
                failing.iter_mut().for_each(|state| state.printed.clone_from(&printed));
                states.retain(|state| state.flow != Flow::Failed);
                states.extend(self.advance(node, failing, &context, State::is_live));
                states = distinct(states);
            } else {
                if previous.starts_with(TESTS)
                    || node.starts_with(&["exit", "return", "break", "continue"])
                {
                    skipping.extend(states.iter().cloned());
                }
                let before = states.first().map(|state| Rc::clone(&state.scope.variables));
                states = self.advance(node, states, &context, |state| state.flow == Flow::Running);
                // A variable that is given a new value here may also keep its old one.
                let after = states.first().zip(before).filter(|(state, before)| {
                    before.iter().any(|(name, old)| {
                        name != "OLDPWD" && state.scope.variables.get(name) != Some(old)
                    })
                });
                if let Some((mut state, before)) =
                    after.map(|(state, before)| (state.clone(), before))
                {
                    Rc::make_mut(&mut state.scope.variables).extend((*before).clone());
                    skipping.push(state);
                }
            }
            undone = distinct([undone, overtaken(before, &states)].concat());
            previous = node;
        }
        states.append(&mut skipping);
        states
    }

    pub fn conditional(
        &mut self,
        arms: &[Arm],
        otherwise: &Node,
        state: State,
        context: &Context,
    ) -> Vec<State> {
        let context = &context.unchecked();
        let (mut states, mut undone, mut ends) = (vec![state], Vec::new(), Vec::new());
        for Arm { condition, is_negated, body } in arms {
            let before = states.clone();
            undone = self.advance(condition, undone, context, State::is_live);
            states = self.advance(condition, states, context, State::is_live);
            let failed = distinct([undone.clone(), overtaken(before, &states)].concat());
            let into_body =
                if *is_negated { failed } else { std::mem::replace(&mut undone, failed) };
            self.look_at(body, into_body, context);
            ends.extend(self.advance(body, states.clone(), context, State::is_live));
            ends = distinct(ends);
        }
        self.look_at(otherwise, undone, context);
        ends.extend(self.advance(otherwise, states, context, State::is_live));
        ends
    }

    /// Walks what runs only after a failure. The rest of the line goes on as if there was none.
    fn look_at(&mut self, node: &Node, states: Vec<State>, context: &Context) {
        self.advance(node, states, &context.unchecked(), State::is_live);
    }
}

/// The states that a command has moved to another branch. They still hold if it fails.
fn overtaken(mut before: Vec<State>, after: &[State]) -> Vec<State> {
    before.retain(|old| {
        old.is_live() && !after.iter().any(|new| new.is_live() && new.history == old.history)
    });
    before
}
