//! The order in which package-level variables are initialised, and cycles among them.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use hashbrown::HashMap;

use crate::graph::components;
use crate::*;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Unit {
    Init(InitId),
    /// A variable without an initialiser. It too waits for its turn, and so does whatever mentions it.
    Zeroed(ObjectId),
    Func(FuncId),
}

/// Some initialisers, which come first and in source order, and the functions and variables that they reach.
struct References {
    units: Vec<Unit>,
    mentions: Vec<Vec<usize>>,
}

impl Program {
    /// With `as_run`, a replaced function also mentions its replacement.
    fn references(&self, inits: &[InitId], as_run: bool) -> References {
        let mut units: Vec<_> = inits.iter().map(|&init| Unit::Init(init)).collect();
        let mut numbers: HashMap<_, _> = units.iter().copied().zip(0..).collect();
        let mut mentions = Vec::new();
        while let Some(&unit) = units.get(mentions.len()) {
            let (references, replacement) = match unit {
                Unit::Init(init) => (&self.init_info(init).references[..], None),
                Unit::Zeroed(_) => (&[][..], None),
                Unit::Func(func) => {
                    (&self.body(func).info.references[..], self.replacement_of(func).filter(|_| as_run))
                }
            };
            let mentioned = references.iter().map(|&object| match self.object(object).func() {
                Some(func) => Unit::Func(func),
                None => self.initializer_of(object).map_or(Unit::Zeroed(object), Unit::Init),
            });
            let number = |unit| {
                *numbers.entry(unit).or_insert_with(|| {
                    units.push(unit);
                    units.len() - 1
                })
            };
            mentions.push(mentioned.chain(replacement.map(Unit::Func)).map(number).collect());
        }
        References { units, mentions }
    }

    /// The function, or the first variable, that a unit stands for.
    fn object_of(&self, unit: Unit) -> &Object {
        self.object(match unit {
            Unit::Init(init) => self.initializer(init).vars[0],
            Unit::Zeroed(var) => var,
            Unit::Func(func) => self.func(func).object,
        })
    }

    /// The initialisers in the order that they run: always the earliest whose dependencies are done.
    /// This checks them and the bodies that they reach.
    pub fn init_order(&self, package: PackageId) -> &[InitId] {
        self.packages[package.index()].init_order.get_or_init(|| self.order_among(self.initializers(package)))
    }

    /// The same order, for some of a package's initialisers. It checks only what those reach.
    pub fn order_among(&self, inits: &[InitId]) -> Vec<InitId> {
        let References { units, mentions } = self.references(inits, true);
        // Mutually recursive functions become ready together.
        let group = components(&mentions);
        let mut members = vec![Vec::new(); units.len()];
        let (mut users, mut waiting) = (members.clone(), vec![0usize; units.len()]);
        for (unit, mentioned) in mentions.iter().enumerate() {
            members[group[unit]].push(unit);
            for &other in mentioned.iter().filter(|&&other| group[other] != group[unit]) {
                users[group[other]].push(group[unit]);
                waiting[group[unit]] += 1;
            }
        }
        // Groups of functions go first, since they take no turn.
        let turn = |group: usize| {
            let first = members[group].first().map(|&unit| self.object_of(units[unit]));
            Reverse((first.filter(|object| object.func().is_none()).map(|var| var.span), group))
        };
        let mut ready: BinaryHeap<_> =
            (0..units.len()).filter(|&group| waiting[group] == 0).map(turn).collect();
        let mut order = Vec::new();
        while let Some(Reverse((_, group))) = ready.pop() {
            order.extend(members[group].iter().filter_map(|&unit| inits.get(unit)));
            for &user in &users[group] {
                waiting[user] -= 1;
                ready.extend((waiting[user] == 0).then(|| turn(user)));
            }
        }
        order
    }

    /// An error for each group of variables whose initialisers need each other.
    pub(super) fn init_cycles(&self, package: PackageId) -> Vec<Diagnostic> {
        let References { units, mentions } = self.references(self.initializers(package), false);
        let group = components(&mentions);
        let mut is_reported = vec![false; units.len()];
        let object = |unit: usize| self.object_of(units[unit]);
        let report = |start: usize| {
            let is_first = !std::mem::replace(&mut is_reported[group[start]], true);
            let cycle = is_first.then(|| shortest_cycle(start, &mentions, &group)).flatten()?;
            let step = |pair: &[usize]| {
                let (from, to) = (object(pair[0]), object(pair[1]));
                (from.span, format!("{} refers to {}", from.name, to.name))
            };
            let (span, message) =
                (object(start).span, format!("initialization cycle for {}", object(start).name));
            Some(Diagnostic { span, message, notes: cycle.windows(2).map(step).collect() })
        };
        (0..self.initializers(package).len()).filter_map(report).collect()
    }
}

/// A path from `start` back to itself, both ends included.
fn shortest_cycle(start: usize, successors: &[Vec<usize>], group: &[usize]) -> Option<Vec<usize>> {
    let (mut came_from, mut queue) = (HashMap::new(), VecDeque::from([start]));
    while !came_from.contains_key(&start) {
        let node = queue.pop_front()?;
        for &next in successors[node].iter().filter(|&&next| group[next] == group[start]) {
            queue.extend(came_from.try_insert(next, node).is_ok().then_some(next));
        }
    }
    let mut path = vec![start, came_from[&start]];
    while let Some(&node) = path.last().filter(|&&node| node != start) {
        path.push(came_from[&node]);
    }
    path.reverse();
    Some(path)
}
