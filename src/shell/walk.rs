//! Follows the ways through a line.
//!
//! Every command is visited, even one that no way reaches. What holds afterwards is worked out as
//! if each command succeeds, except a test, a condition, and what `||` follows.

use std::rc::Rc;

use super::state::{Flow, Scope, State, distinct, merged};
use super::syntax::Node;
use super::{Gap, System, parse};
use crate::base::partial::{self, HOLE};

const MOST_STEPS: usize = 50_000;
const DEEPEST: usize = 100;

/// Tells `system` all that `line` could do from `dir`, and says why if some of that is missing.
pub fn follow(line: &str, dir: &str, system: &mut dyn System) -> Option<Gap> {
    if !line.is_ascii() && line.contains(|c| ('\u{fdd0}'..='\u{fdef}').contains(&c)) {
        return Some(Gap::Syntax("it holds a Unicode noncharacter".to_owned()));
    }
    let mut walker = Walker {
        system,
        gap: None,
        steps: 0,
        bytes: 0,
        depth: 0,
        ran: Vec::new(),
        locals: Vec::new(),
        may_have_ended: false,
    };
    let scope = Scope { dir: dir.into(), ..Scope::default() };
    let state =
        State { scope, history: Some(Vec::new()), printed: String::new(), flow: Flow::Running };
    let context = Context { is_decisive: true, heeds_errexit: true, ..Context::default() };
    let states = walker.script(line, state, &context);
    walker.run_traps(states, &context);
    walker.gap
}

pub(super) struct Walker<'s> {
    pub system: &'s mut dyn System,
    pub gap: Option<Gap>,
    steps: usize,
    /// How much text has been expanded or parsed.
    pub bytes: usize,
    depth: usize,
    /// The program of each command so far.
    pub ran: Vec<String>,
    /// The variables that the functions being run have made their own.
    pub locals: Vec<String>,
    /// An `exit` or a `return` that reports success may have skipped what follows.
    pub may_have_ended: bool,
}

/// What surrounds a command.
#[derive(Clone, Default)]
pub(super) struct Context {
    pub input: Rc<str>,
    pub fed_by: Vec<String>,
    /// Something takes in what is printed.
    pub is_heard: bool,
    /// The line cannot succeed unless this does.
    pub is_decisive: bool,
    /// Under `set -e`, the line cannot succeed if a command in this fails.
    pub heeds_errexit: bool,
}

impl Context {
    pub fn unchecked(&self) -> Self {
        Self { is_decisive: false, heeds_errexit: false, ..self.clone() }
    }
}

impl Walker<'_> {
    pub fn script(&mut self, text: &str, state: State, context: &Context) -> Vec<State> {
        // Code that is made at run time is not looked into.
        if partial::pieces(text).all(|piece| piece.trim().is_empty()) || !self.afford(text.len()) {
            return vec![state];
        }
        match parse::parse(text) {
            Ok(node) => self.walk(&node, state, context),
            Err(gap) => self.give_up(gap, state),
        }
    }

    fn give_up(&mut self, gap: Gap, state: State) -> Vec<State> {
        self.gap.get_or_insert(gap);
        vec![state]
    }

    /// Takes one step deeper, if the limits allow.
    pub fn nested(
        &mut self,
        state: State,
        step: impl FnOnce(&mut Self, State) -> Vec<State>,
    ) -> Vec<State> {
        self.steps += 1;
        if self.depth > DEEPEST {
            self.steps = MOST_STEPS;
            return self.give_up(Gap::Deep, state);
        }
        if self.steps > MOST_STEPS || !self.afford(state.weight()) {
            return self.give_up(Gap::Large, state);
        }
        self.depth += 1;
        let states = step(self, state);
        self.depth -= 1;
        distinct(states)
    }

    pub fn walk(&mut self, node: &Node, state: State, context: &Context) -> Vec<State> {
        self.nested(state, |walker, state| walker.step(node, state, context))
    }

    fn step(&mut self, node: &Node, mut state: State, context: &Context) -> Vec<State> {
        state.flow = Flow::Running;
        match node {
            Node::Simple { assignments, words } => {
                self.simple(std::ptr::from_ref(node).addr(), assignments, words, state, context)
            }
            Node::Test(words) => {
                words.iter().for_each(|word| _ = self.text(word, &mut state, context));
                vec![state]
            }
            Node::Redirected(body, redirects) => self.redirected(body, redirects, state, context),
            Node::Sequence(nodes) => self.sequence(nodes, state, context),
            Node::Chain(first, rest) => self.chain(first, rest, state, context),
            Node::Pipeline(stages) => self.pipeline(stages, state, context),
            Node::Subshell(body) => self.subshell(body, state, context),
            Node::Unchecked(body) => {
                let mut states = self.walk(body, state, &context.unchecked());
                // Which branch a failure leads to is not followed.
                if states.iter().any(|state| state.flow == Flow::Running) {
                    states.retain(|state| state.flow != Flow::Failed);
                }
                states
            }
            Node::If { arms, otherwise } => self.conditional(arms, otherwise, state, context),
            Node::Choice(branches) => {
                let context = context.unchecked();
                branches.iter().flat_map(|it| self.walk(it, state.clone(), &context)).collect()
            }
            Node::For { name, items, body } => self.for_loop(name, items, body, state, context),
            Node::While { condition, body } => self.while_loop(condition, body, state, context),
            Node::Function(name, body) => {
                Rc::make_mut(&mut state.scope.functions).insert(name.clone(), Rc::clone(body));
                vec![state]
            }
        }
    }

    /// Walks `node` from each state that `enters` it, or only looks at it if there is none.
    pub fn advance(
        &mut self,
        node: &Node,
        mut states: Vec<State>,
        context: &Context,
        enters: fn(&State) -> bool,
    ) -> Vec<State> {
        if let (false, Some(state)) = (states.iter().any(enters), states.first()) {
            self.walk(node, state.clone(), &context.unchecked());
            return states;
        }
        for state in std::mem::take(&mut states) {
            if enters(&state) {
                states.extend(self.walk(node, state, context));
            } else {
                states.push(state);
            }
        }
        distinct(states)
    }

    fn sequence(&mut self, nodes: &[Node], state: State, context: &Context) -> Vec<State> {
        let Some((last, leading)) = nodes.split_last() else { return vec![state] };
        let mut states = vec![state];
        for node in leading {
            // `set -e` overlooks all of a list but its last command, and that may not be reached.
            let heeds_errexit = context.heeds_errexit && !matches!(node, Node::Chain(..));
            let is_decisive = heeds_errexit && states.iter().all(|state| state.scope.errexit);
            let context = Context { is_decisive, heeds_errexit, ..context.clone() };
            states = self.advance(node, states, &context, State::is_live);
            for state in states.iter_mut().filter(|it| is_decisive && it.flow == Flow::Failed) {
                state.flow = Flow::Exited;
            }
        }
        self.advance(last, states, context, State::is_live)
    }

    fn pipeline(&mut self, stages: &[Node], mut state: State, context: &Context) -> Vec<State> {
        let Some((last, leading)) = stages.split_last() else { return vec![state] };
        let mut context = context.clone();
        for stage in leading {
            let (start, is_decisive) =
                (self.ran.len(), context.is_decisive && state.scope.pipefail);
            let output =
                self.capture(stage, &mut state, &Context { is_decisive, ..context.unchecked() });
            context.input = output.into();
            self.note_feeders(start, &mut context);
        }
        self.subshell(last, state, &context)
    }

    /// Adds the programs that have run since `start` to those that feed a command.
    pub fn note_feeders(&self, start: usize, context: &mut Context) {
        for program in &self.ran[start..] {
            if !context.fed_by.contains(program) {
                context.fed_by.push(program.clone());
            }
        }
    }

    /// What `node` prints in a subshell.
    pub fn capture(&mut self, node: &Node, state: &mut State, context: &Context) -> String {
        let start = State { printed: String::new(), ..state.clone() };
        let end =
            merged(self.subshell(node, start, &Context { is_heard: true, ..context.clone() }));
        let (history, printed) =
            end.map_or((None, HOLE.to_owned()), |end| (end.history, end.printed));
        state.history = history;
        printed
    }

    fn subshell(&mut self, node: &Node, state: State, context: &Context) -> Vec<State> {
        self.apart(state, context, |walker, state| walker.walk(node, state, context))
    }

    /// Runs `body` in a process of its own.
    pub fn apart(
        &mut self,
        mut state: State,
        context: &Context,
        body: impl FnOnce(&mut Self, State) -> Vec<State>,
    ) -> Vec<State> {
        let (scope, may_have_ended) = (state.scope.clone(), self.may_have_ended);
        state.scope.traps.clear();
        let states = body(self, state);
        let mut states = self.run_traps(states, context);
        self.may_have_ended = may_have_ended;
        for state in &mut states {
            (state.scope, state.flow) = (scope.clone(), Flow::Running);
        }
        states
    }

    fn run_traps(&mut self, mut states: Vec<State>, context: &Context) -> Vec<State> {
        for state in &mut states {
            for code in std::mem::take(&mut state.scope.traps) {
                let ends = self.script(&code, state.clone(), &context.unchecked());
                // A trap may set another.
                self.nested(state.clone(), |walker, _| {
                    let set_more = ends.into_iter().filter(|end| !end.scope.traps.is_empty());
                    walker.run_traps(set_more.collect(), context)
                });
            }
        }
        states
    }
}
