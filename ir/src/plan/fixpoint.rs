//! Solves "boxed if it has a cause of its own, or if it leans on something boxed", on demand.
//!
//! Only what a question can reach is examined. Cycles without a cause stay free. The reason kept is the
//! first on a shortest way to a root cause, so it does not depend on the order of the questions.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::Hash;
use std::sync::RwLock;

use hashbrown::HashMap;

use super::Reason;
use crate::rules::{Basis, Reader};

/// What is known of one key without looking at others.
pub(super) enum Facts<K> {
    Boxed(Reason),
    /// It is boxed, for the reason given, if one of these is.
    LeansOn(Vec<(K, Reason)>),
}

impl<K> Facts<K> {
    /// A key that leans on all of `others`, or is boxed if there is no such list.
    pub fn leaning_on(others: Option<Vec<K>>, reason: Reason) -> Self {
        others.map_or(Facts::Boxed(reason), |all| {
            Facts::LeansOn(all.into_iter().map(|it| (it, reason)).collect())
        })
    }
}

#[derive(Clone, Copy)]
struct Boxed {
    reason: Reason,
    /// How many links away the root cause is.
    distance: u32,
}

/// The verdicts found so far.
pub(super) struct FixedPoint<K>(RwLock<HashMap<K, (Option<Boxed>, Basis)>>);

impl<K> Default for FixedPoint<K> {
    fn default() -> Self {
        FixedPoint(RwLock::default())
    }
}

/// A key that one question reached.
struct Vertex<K> {
    key: K,
    verdict: Option<Boxed>,
    leans_on: Vec<(usize, Reason)>,
    dependents: Vec<usize>,
}

impl<K: Copy + Eq + Hash> FixedPoint<K> {
    /// Why `key` is boxed, if it is.
    pub fn solve(&self, rules: &Reader, key: K, facts: impl Fn(K) -> Facts<K>) -> Option<Reason> {
        let verdict = self.known(rules, key).unwrap_or_else(|| {
            let (mut graph, basis) = rules.track(|| self.explore(rules, key, facts));
            propagate(&mut graph);
            let mut known = self.0.write().expect("no holder panics");
            for vertex in &graph {
                known.entry(vertex.key).or_insert((vertex.verdict, basis));
            }
            graph[0].verdict
        });
        verdict.map(|boxed| boxed.reason)
    }

    fn known(&self, rules: &Reader, key: K) -> Option<Option<Boxed>> {
        let (verdict, basis) = self.0.read().expect("no holder panics").get(&key).copied()?;
        rules.rely_on(basis);
        Some(verdict)
    }

    fn explore(&self, rules: &Reader, start: K, facts: impl Fn(K) -> Facts<K>) -> Vec<Vertex<K>> {
        let vertex = |key| Vertex { key, verdict: None, leans_on: Vec::new(), dependents: Vec::new() };
        let mut graph = vec![vertex(start)];
        let mut indices = HashMap::<K, usize>::from_iter([(start, 0)]);
        let mut next = 0;
        while let Some(key) = graph.get(next).map(|vertex| vertex.key) {
            match self.known(rules, key).ok_or_else(|| facts(key)) {
                Ok(verdict) => graph[next].verdict = verdict,
                Err(Facts::Boxed(reason)) => graph[next].verdict = Some(Boxed { reason, distance: 0 }),
                Err(Facts::LeansOn(edges)) => {
                    for (target, reason) in edges {
                        let index = *indices.entry(target).or_insert_with(|| {
                            graph.push(vertex(target));
                            graph.len() - 1
                        });
                        graph[next].leans_on.push((index, reason));
                        graph[index].dependents.push(next);
                    }
                }
            }
            next += 1;
        }
        graph
    }
}

/// Spreads boxes from the keys that have them to their dependents, nearest first.
fn propagate<K>(graph: &mut [Vertex<K>]) {
    let seeds =
        graph.iter().enumerate().filter_map(|(index, it)| Some(Reverse((it.verdict?.distance, index))));
    let mut queue: BinaryHeap<_> = seeds.collect();
    while let Some(Reverse((distance, index))) = queue.pop() {
        for dependent in std::mem::take(&mut graph[index].dependents) {
            if graph[dependent].verdict.is_none() {
                let is_nearest =
                    |target: usize| graph[target].verdict.is_some_and(|it| it.distance == distance);
                let edge = graph[dependent].leans_on.iter().find(|edge| is_nearest(edge.0));
                graph[dependent].verdict = edge.map(|&(_, reason)| Boxed { reason, distance: distance + 1 });
                queue.push(Reverse((distance + 1, dependent)));
            }
        }
    }
}
