//! What a running program records: charges in a calling-context tree, and each function's calls.

use std::collections::BTreeSet;

use hashbrown::{HashMap, HashSet};
use zhbox_frontend::Span;
use zhbox_ir::mir::{Func, Site};

use super::{Case, Tally};
use crate::Cost;

/// A call stack. It lasts as long as its ledger, so it may be cached.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Context(pub u32);

impl Context {
    /// The empty stack, from which a goroutine or a measured function starts.
    pub const ROOT: Context = Context(0);
}

/// The last call of a context.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Call {
    parent: Context,
    /// The function that holds `span`. It is the parent's callee, unless recursion was folded between them.
    caller: Option<Func>,
    span: Span,
    callee: Func,
    /// Whether the callee was already on the stack.
    is_recursive: bool,
}

/// A function, and where it is. A frame whose line was folded away has none.
pub(super) type Place = (Func, Option<Span>);

/// Charges by site and call stack.
///
/// A run of recursive calls keeps only its last. So a stack has at most two frames for each function,
/// however deep the program goes, and still holds every function that is running.
#[derive(Clone, Debug, Default)]
pub struct Ledger {
    /// The last call of each context but the root.
    tree: Vec<Call>,
    contexts: HashMap<Call, Context>,
    /// The functions that are in some context.
    callees: HashSet<Func>,
    /// The answers of [`Ledger::enter`].
    entered: HashMap<(Context, Span, Func), Context>,
    pub(super) charges: HashMap<(Context, Site), Tally>,
    pub(super) calls: HashMap<Func, u64>,
    pub(super) cases: HashMap<Site, Vec<Case>>,
}

impl Ledger {
    /// The context in which `callee` runs when `context` calls it at `span`. This does not count the call.
    pub fn enter(&mut self, context: Context, span: Span, callee: Func) -> Context {
        if let Some(&known) = self.entered.get(&(context, span, callee)) {
            return known;
        }
        let last = self.last_call(context);
        let is_recursive =
            !self.callees.insert(callee) && self.calls_of(context).any(|call| call.callee == callee);
        let parent =
            last.filter(|last| last.is_recursive && is_recursive).map_or(context, |last| last.parent);
        let call = Call { parent, caller: last.map(|last| last.callee), span, callee, is_recursive };
        let entered = *self.contexts.entry(call).or_insert_with(|| {
            self.tree.push(call);
            Context(self.tree.len() as u32)
        });
        self.entered.insert((context, span, callee), entered);
        entered
    }

    /// Whether the last function of a context was already on its stack.
    pub fn is_recursive(&self, context: Context) -> bool {
        self.last_call(context).is_some_and(|call| call.is_recursive)
    }

    /// Records that `site` ran `times` in `context`, for `cost` in all.
    #[inline]
    pub fn charge(&mut self, context: Context, site: Site, times: u64, cost: Cost) {
        *self.charges.entry((context, site)).or_default() += Tally { times, cost };
    }

    /// Records what a site makes for one dynamic type.
    pub fn add_cases(&mut self, site: Site, cases: Vec<Case>) {
        self.cases.entry(site).or_default().extend(cases);
    }

    /// Records that `func` was called `times` more.
    pub fn count_calls(&mut self, func: Func, times: u64) {
        *self.calls.entry(func).or_default() += times;
    }

    /// Forgets the charges and calls, to start another bill. Contexts stay valid.
    pub fn clear(&mut self) {
        self.charges.clear();
        self.calls.clear();
    }

    /// The stack of each thing that a function does in a context, at a span. `push` adds an inner frame to a
    /// stack, and is called once for the frames that stacks share.
    pub(super) fn stacks<S: Copy + Default>(
        &self,
        deeds: &[(Context, Func, Span)],
        mut push: impl FnMut(S, Place) -> S,
    ) -> Vec<S> {
        let mut needed = BTreeSet::new();
        for &(mut context, ..) in deeds {
            while let Some(call) = self.last_call(context).filter(|_| needed.insert(context)) {
                context = call.parent;
            }
        }
        // The frames outside the callee of each context.
        let mut outer = HashMap::<Context, S>::new();
        let mut stack = |outer: &HashMap<Context, S>, context, func, span| {
            let mut stack = outer.get(&context).copied().unwrap_or_default();
            if let Some(call) = self.last_call(context).filter(|call| call.callee != func) {
                stack = push(stack, (call.callee, None));
            }
            push(stack, (func, Some(span)))
        };
        for context in needed {
            if let Some(Call { parent, caller: Some(caller), span, .. }) = self.last_call(context) {
                outer.insert(context, stack(&outer, parent, caller, span));
            }
        }
        deeds.iter().map(|&(context, func, span)| stack(&outer, context, func, span)).collect()
    }

    fn last_call(&self, context: Context) -> Option<Call> {
        context.0.checked_sub(1).map(|index| self.tree[index as usize])
    }

    fn calls_of(&self, context: Context) -> impl Iterator<Item = Call> {
        std::iter::successors(self.last_call(context), |call| self.last_call(call.parent))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stack_after(calls: impl IntoIterator<Item = u32>) -> (Vec<u32>, usize) {
        let mut ledger = Ledger::default();
        let (mut context, mut func) = (Context::ROOT, Func::from_u32(0));
        for callee in calls {
            func = Func::from_u32(callee);
            context = ledger.enter(context, Span::NONE, func);
        }
        let mut stack = Vec::new();
        ledger.stacks(&[(context, func, Span::NONE)], |(), (func, _)| stack.push(func.as_u32()));
        (stack, ledger.tree.len())
    }

    #[test]
    fn a_stack_without_recursion_is_kept_whole() {
        assert_eq!(stack_after([0, 1, 2]), (vec![0, 1, 2], 3));
    }

    #[test]
    fn recursion_is_folded_and_loses_no_function() {
        let (stack, contexts) = stack_after([0].into_iter().chain([1, 2, 3].repeat(1000)).chain([1, 2, 4]));
        assert_eq!(stack, [0, 1, 2, 3, 1, 2, 4]);
        assert_eq!(contexts, 8);
    }
}
