//! The order in which Go initialises packages, and the import cycles that leave none.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::LoadError;
use super::graph::{Nodes, RUNTIME};

/// Go's order: again and again, the first package by path whose imports are all done.
pub(super) fn initialisation_order(nodes: &Nodes, runtime_first: bool) -> Result<Vec<String>, LoadError> {
    let mut early = BTreeSet::new();
    let mut stack = Vec::from_iter(runtime_first.then_some(RUNTIME));
    while let Some(path) = stack.pop() {
        if early.insert(path) {
            stack.extend(nodes[path].dependencies());
        }
    }
    let mut waiting: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    let mut importers: HashMap<&str, Vec<&str>> = HashMap::new();
    let mut ready = BTreeSet::new();
    for (path, node) in nodes {
        let dependencies = node.dependencies();
        dependencies.iter().for_each(|dependency| importers.entry(dependency).or_default().push(path));
        if dependencies.is_empty() {
            ready.insert((!early.contains(path.as_str()), path.as_str()));
        }
        waiting.insert(path, dependencies);
    }
    let mut order = Vec::new();
    while let Some((_, path)) = ready.pop_first() {
        order.push(path.to_owned());
        waiting.remove(path);
        for &importer in importers.get(path).into_iter().flatten() {
            if waiting.get_mut(importer).is_some_and(|left| left.remove(path) && left.is_empty()) {
                ready.insert((!early.contains(importer), importer));
            }
        }
    }
    if waiting.is_empty() { Ok(order) } else { Err(cycle_error(nodes, &waiting)) }
}

/// Every package still `waiting` waits for another, so following those leads round a cycle.
fn cycle_error(nodes: &Nodes, waiting: &BTreeMap<&str, BTreeSet<&str>>) -> LoadError {
    let next = |path: &&str| waiting[path].first().copied();
    let mut seen = BTreeSet::new();
    let start = std::iter::successors(waiting.keys().next().copied(), next).find(|&path| !seen.insert(path));
    let mut cycle = Vec::from_iter(start);
    cycle.extend(std::iter::successors(next(&cycle[0]), next).take_while(|&path| Some(path) != start));
    cycle.push(cycle[0]);
    let error = LoadError::new(format!("import cycle not allowed: {}", cycle.join(" imports ")));
    nodes[cycle[0]].blame_import(cycle[1], &error).unwrap_or(error)
}
