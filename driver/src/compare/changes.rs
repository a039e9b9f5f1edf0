//! What moved between two sets of bills. Sites are matched without their lines, since the source may differ.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::Serialize;
use zhbox_costmodel::Cost;
use zhbox_costmodel::bill::Doubt;

use super::Reading;

/// One measurement on both sides. Every cost is a total over `runs`, which is the more of the two sides'.
#[derive(Debug, Default, Serialize)]
pub struct Change {
    pub package: String,
    pub name: String,
    pub runs: u64,
    /// A side that lacks the measurement has none.
    pub before: Option<Cost>,
    pub after: Option<Cost>,
    /// Whether either side's bytes are a lower bound.
    pub lower_bound: bool,
    /// Those of either side.
    pub doubts: BTreeSet<Doubt>,
    /// The sum of the sites' falls, and of their rises.
    pub saves: Cost,
    pub adds: Cost,
    /// The largest first.
    pub moved: Vec<Move>,
}

/// A site whose cost is not what it was. Its place is its dearest line, on the later side if that has it.
#[derive(Debug, Serialize)]
pub struct Move {
    pub file: String,
    pub line: u32,
    pub function: String,
    pub kind: String,
    pub object: String,
    pub before: Cost,
    pub after: Cost,
}

/// Each measurement that either side has. Of one that `-count` repeated, the first is taken.
pub fn changes(before: &[Reading], after: &[Reading]) -> Vec<Change> {
    let (mut pairs, mut index) = (Vec::<[Option<&Reading>; 2]>::new(), HashMap::new());
    for (side, readings) in [before, after].into_iter().enumerate() {
        for reading in readings {
            let pair = *index.entry((&reading.package, reading.title())).or_insert(pairs.len());
            pairs.resize(pairs.len().max(pair + 1), [None, None]);
            pairs[pair][side].get_or_insert(reading);
        }
    }
    pairs.into_iter().filter_map(change).collect()
}

fn change(sides @ [before, after]: [Option<&Reading>; 2]) -> Option<Change> {
    let either = before.or(after)?;
    let runs = sides.iter().flatten().map(|reading| reading.runs).max()?;
    let total = |side: Option<&Reading>| side.map(|it| it.total.rescaled(it.runs, runs));
    let moved = before.zip(after).map(|(before, after)| moves([before, after], runs)).unwrap_or_default();
    Some(Change {
        package: either.package.clone(),
        name: either.title(),
        runs,
        before: total(before),
        after: total(after),
        lower_bound: sides.iter().flatten().any(|reading| reading.is_lower_bound),
        doubts: sides.iter().flatten().flat_map(|reading| reading.doubts.clone()).collect(),
        saves: moved.iter().map(|it| it.before - it.after).sum(),
        adds: moved.iter().map(|it| it.after - it.before).sum(),
        moved,
    })
}

fn moves(sides: [&Reading; 2], runs: u64) -> Vec<Move> {
    let mut sites = BTreeMap::new();
    for (side, reading) in sides.into_iter().enumerate().rev() {
        for site in &reading.sites {
            let key = (&site.function, &site.kind, &site.object);
            sites.entry(key).or_insert((site, [Cost::ZERO; 2])).1[side] += site.cost;
        }
    }
    let all = sites.into_values().map(|(site, [before, after])| Move {
        file: site.file.clone(),
        line: site.line,
        function: site.function.clone(),
        kind: site.kind.clone(),
        object: site.object.clone(),
        before: before.rescaled(sides[0].runs, runs),
        after: after.rescaled(sides[1].runs, runs),
    });
    let mut moved: Vec<Move> = all.filter(|it| it.before != it.after).collect();
    moved.sort_by_key(|it| Reverse((it.before - it.after) + (it.after - it.before)));
    moved
}
