//! What a program's runs so far say of rule sets that have not run: the least that each would cost.
//!
//! A site that is emitted just as it was in some runs is taken to allocate as much as in the cheapest of those. A
//! site that no run has had may be free. The rest, which is mostly hand-written code, is taken at its lowest.

use std::sync::Arc;

use hashbrown::{HashMap, HashSet};
use zhbox_costmodel::Cost;
use zhbox_costmodel::bill::Tally;
use zhbox_ir::RuleSet;

use crate::lab::footprint::{Footprint, Sites, Spot};
use crate::lab::runs::Runs;
use crate::lab::trial::{Reading, Trial};

/// One program's runs, by site.
pub(super) struct Evidence<'r, 'l> {
    runs: &'r Runs<'l>,
    program: usize,
    footprint: Footprint,
    /// For each of the base's readings, the same in each run that made it.
    observations: Vec<Vec<Observation>>,
    /// For each of them, the spots that any of those was charged at. All others are free.
    charged: Vec<HashSet<Spot>>,
}

/// One bill, shared out among the sites of its rules.
struct Observation {
    sites: Arc<Sites>,
    tallies: HashMap<Spot, Tally>,
    rest: Cost,
}

impl<'r, 'l> Evidence<'r, 'l> {
    /// The program has been tried under each of `sets`, of which the first is the base.
    pub fn new(runs: &'r Runs<'l>, program: usize, sets: &[RuleSet]) -> Self {
        let trials: Vec<Arc<Trial>> = sets.iter().map(|rules| runs.trial(program, rules)).collect();
        let readings: Vec<&[Reading]> = trials.iter().map(|it| it.as_deref().unwrap_or_default()).collect();
        let footprint = Footprint::of(runs.source(program), readings.iter().copied().flatten());
        let observations = readings[0].iter().map(|_| Vec::new()).collect();
        let mut evidence = Evidence { runs, program, footprint, observations, charged: Vec::new() };
        for (rules, &own) in sets.iter().zip(&readings).filter(|(_, own)| !own.is_empty()) {
            let sites = Arc::new(evidence.sites(rules));
            let by_key: HashMap<_, _> = own.iter().map(|it| ((it.key(), it.measured.runs), it)).collect();
            for (before, observations) in readings[0].iter().zip(&mut evidence.observations) {
                let reading = by_key.get(&(before.key(), before.measured.runs));
                observations.extend(reading.map(|it| Observation::new(it, sites.clone())));
            }
        }
        let spots = |all: &Vec<Observation>| all.iter().flat_map(|it| it.tallies.keys()).copied().collect();
        Evidence { charged: evidence.observations.iter().map(spots).collect(), ..evidence }
    }

    /// The least that each of the base's readings costs under `rules`.
    pub fn least_costs(&self, rules: &RuleSet) -> Vec<Cost> {
        let sites = self.sites(rules);
        let least_cost = |(observations, charged): (&Vec<Observation>, &HashSet<Spot>)| {
            let present = charged.iter().filter_map(|spot| sites.converted.get_key_value(spot));
            let at_sites = present.map(|(spot, emitted)| {
                least(observations.iter().filter_map(|observation| {
                    let observed = observation.sites.converted.get(spot)?;
                    let tally = observation.tallies.get(spot).copied().unwrap_or_default();
                    (observed.shape == emitted.shape).then(|| match emitted.price {
                        price if price == observed.price => tally.cost,
                        // A tally does not keep the lengths of arrays.
                        price => price.cost(0).times(tally.times),
                    })
                }))
            });
            at_sites.sum::<Cost>() + least(observations.iter().map(|it| it.rest))
        };
        self.observations.iter().zip(&self.charged).map(least_cost).collect()
    }

    fn sites(&self, rules: &RuleSet) -> Sites {
        self.footprint.sites(&self.runs.planner(self.program, rules))
    }
}

impl Observation {
    fn new(reading: &Reading, sites: Arc<Sites>) -> Self {
        // A charge is one kind of what a site makes, so each of those kinds has all of the site's times.
        let mut by_kind = HashMap::<_, Tally>::new();
        let mut rest = Cost::ZERO;
        for charge in &reading.measured.bill.charges {
            match Spot::of(charge).filter(|spot| sites.converted.contains_key(spot)) {
                Some(spot) => *by_kind.entry((spot, charge.site.kind)).or_default() += charge.tally,
                None => rest += charge.tally.cost,
            }
        }
        let mut tallies = HashMap::<Spot, Tally>::new();
        for ((spot, _), part) in by_kind {
            let whole = tallies.entry(spot).or_default();
            *whole = Tally { times: whole.times.max(part.times), cost: whole.cost + part.cost };
        }
        Observation { sites, tallies, rest }
    }
}

/// The lowest reading of each meter, or zero if there are none.
fn least(costs: impl Iterator<Item = Cost>) -> Cost {
    let lower = |a: Cost, b: Cost| Cost { counted: a.counted.min(b.counted), bytes: a.bytes.min(b.bytes) };
    costs.reduce(lower).unwrap_or_default()
}
