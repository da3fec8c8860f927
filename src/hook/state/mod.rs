//! What the hook keeps between calls, in a folder that only the user can read.

#![expect(clippy::disallowed_methods, reason = "the edge where the hook keeps its state")]

mod flags;
mod log;
mod session;

use std::cell::{OnceCell, RefCell, RefMut};
use std::path::Path;

pub use flags::Flags;
pub use log::{log, writable_log};
use session::Session;

use super::{Memory, Recall};
use crate::eval::{Facts, Value};
use crate::host::protocol::Request;
use crate::learn::Lessons;
use crate::model::Builtin;

/// The state of one request. Nothing is read until a guard asks, and memory is saved on drop.
pub struct Stored<'a> {
    request: &'a Request,
    /// Where the table is. A project and the user may each have a mark of the same name.
    base: &'a Path,
    root: &'a Path,
    session: RefCell<Option<Session>>,
    flags: OnceCell<Option<Flags>>,
    lessons: Lessons<'a>,
}

impl<'a> Stored<'a> {
    pub fn new(request: &'a Request, base: &'a Path, root: &'a Path) -> Self {
        let lessons = Lessons::new(request);
        Self { request, base, root, session: RefCell::default(), flags: OnceCell::new(), lessons }
    }
}

impl Recall for Stored<'_> {
    fn memory(&self) -> Option<RefMut<'_, Memory>> {
        let mut session = self.session.borrow_mut();
        if session.is_none() {
            *session = Session::lock(self.base, &self.request.session).ok();
        }
        RefMut::filter_map(session, |session| Some(&mut session.as_mut()?.memory)).ok()
    }

    fn answer(
        &self,
        builtin: Builtin,
        args: &[Value<'_>],
        _: &dyn Facts,
    ) -> Option<Value<'static>> {
        match builtin {
            Builtin::Flag => {
                let flags = self.flags.get_or_init(|| Flags::read(self.root).ok());
                flags.as_ref()?.answer(args)
            }
            // Parallel calls must not wait on the lock while a project's checks run.
            Builtin::Succeeds => {
                self.session.take();
                None
            }
            _ => self.lessons.answer(builtin, args),
        }
    }
}
