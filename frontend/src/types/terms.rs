//! Set operations on the terms of constraints.

use super::Term;
use crate::Program;

/// Whether every type of `inner` is one of `outer`.
pub fn includes(program: &Program, outer: Term, inner: Term) -> bool {
    if outer.tilde { program.underlying(inner.ty) == outer.ty } else { inner == outer }
}

/// Whether every type of `inner` is in one of `terms`.
pub fn covers(program: &Program, terms: &[Term], inner: Term) -> bool {
    terms.iter().any(|&outer| includes(program, outer, inner))
}

/// The types that two terms share. One term always includes the other, or they are disjoint.
pub fn overlap(program: &Program, x: Term, y: Term) -> Option<Term> {
    if includes(program, x, y) { Some(y) } else { includes(program, y, x).then_some(x) }
}

/// Adds `term` to a list of disjoint terms.
pub fn add(program: &Program, terms: &mut Vec<Term>, term: Term) {
    if !covers(program, terms, term) {
        terms.retain(|&old| !includes(program, term, old));
        terms.push(term);
    }
}

/// The types in both lists.
pub fn intersect(program: &Program, xs: &[Term], ys: &[Term]) -> Vec<Term> {
    xs.iter().flat_map(|&x| ys.iter().filter_map(move |&y| overlap(program, x, y))).collect()
}
