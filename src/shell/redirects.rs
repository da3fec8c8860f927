//! What a command's redirections read and write.

use std::rc::Rc;

use super::Access;
use super::state::State;
use super::syntax::{Node, Redirect};
use super::walk::{Context, Walker};
use crate::base::partial::HOLE;

impl Walker<'_> {
    pub fn redirected(
        &mut self,
        body: &Node,
        redirects: &[Redirect],
        mut state: State,
        context: &Context,
    ) -> Vec<State> {
        let (mut inner, start, dir) =
            (context.clone(), self.ran.len(), Rc::clone(&state.scope.dir));
        let mut outputs = Vec::new();
        for redirect in redirects {
            match redirect {
                Redirect::Text(text) => inner.input = self.text(text, &mut state, context).into(),
                Redirect::Read { file, is_stdin } => {
                    for path in self.fields(std::slice::from_ref(file), &mut state, context) {
                        self.system.open(&path, &dir, Access::Read, &state.history);
                    }
                    if *is_stdin {
                        inner.input = HOLE.into();
                    }
                }
                Redirect::Write { file, is_stdout, appends } => {
                    let paths = self.fields(std::slice::from_ref(file), &mut state, context);
                    outputs.extend(paths.into_iter().map(|path| (path, *is_stdout, *appends)));
                }
            }
        }
        self.note_feeders(start, &mut inner);

        let is_diverted = outputs.iter().any(|(_, is_stdout, _)| *is_stdout);
        let (history, mut before) = (state.history.clone(), None);
        if is_diverted {
            inner.is_heard =
                outputs.iter().any(|(path, is_stdout, _)| *is_stdout && path != "/dev/null");
            before = Some(std::mem::take(&mut state.printed));
        }
        let mut states = self.walk(body, state, &inner);
        for (path, is_stdout, appends) in outputs {
            let content = match states.as_slice() {
                // What a bare `exec` opens is for the rest of the line to write to.
                [only] if is_stdout && !body.starts_with(&["exec"]) => only.printed.clone(),
                _ => HOLE.to_owned(),
            };
            let access = Access::Write { content, appends, is_decisive: context.is_decisive };
            self.system.open(&path, &dir, access, &history);
        }
        if let Some(before) = before {
            states.iter_mut().for_each(|state| state.printed.clone_from(&before));
        }
        states
    }
}
