//! Why a bill's objects exist: each site's chain of verdicts, and the bill grouped by root cause.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use serde::Serialize;
use zhbox_costmodel::bill::{Charge, Location, Site};
use zhbox_costmodel::{Cost, Kind};
use zhbox_ir::plan::{Holders, Planner};

use crate::{Chain, Link, Measured};

/// A root cause that holds some of what another is credited with.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Holder<'m> {
    pub link: &'m Link,
    #[serde(flatten)]
    pub cost: Cost,
}

/// A source line, and all that is allocated because of it, there or elsewhere.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct RootCause<'m> {
    #[serde(flatten)]
    pub line: Location,
    #[serde(flatten)]
    pub cost: Cost,
    /// The dearest of the sites.
    #[serde(skip)]
    pub site: &'m Site,
    /// The last link of the dearest chain. There is none if the line simply makes its own objects.
    pub link: Option<&'m Link>,
    /// What would go if only this line's causes did.
    pub frees: Cost,
    /// The causes that hold the rest, the dearest first. One object may have several.
    pub others: Vec<Holder<'m>>,
}

impl Measured {
    /// Fills in the chains from the plan under which the bill was made.
    pub(crate) fn explain(&mut self, planner: &Planner) {
        let charges: BTreeMap<&Site, &Charge> = self.bill.charges.iter().map(|it| (&it.site, it)).collect();
        let explained = charges.into_iter().filter(|(_, charge)| follows_from_a_verdict(charge));
        let (mut holders, mut known) = (Holders::new(planner), HashMap::new());
        let chains = explained.filter_map(|(site, charge)| {
            let steps = planner.chain_of_site(charge.span?, charge.subject);
            let chain = known.entry(steps.first()?.subject).or_insert_with(|| {
                let [links, mut other_roots] = [&steps, &holders.other_roots(&steps)]
                    .map(|steps| steps.iter().map(|it| Link::new(planner, it)).collect::<Vec<_>>());
                let mut lines = HashSet::<_>::from_iter(links.last().map(Link::line));
                other_roots.retain(|link| lines.insert(link.line()));
                Chain { links, other_roots }
            });
            Some((site.clone(), chain.clone()))
        });
        self.chains = chains.collect();
    }

    /// The links from `site` to its root cause, which comes last. There are none for an object that the
    /// source plainly asks for, such as the backing that `make` returns.
    pub fn chain(&self, site: &Site) -> &[Link] {
        self.chains.get(site).map_or(&[], |chain| &chain.links)
    }

    /// The root causes that hold the objects of `site` besides that of its chain.
    pub fn other_roots(&self, site: &Site) -> &[Link] {
        self.chains.get(site).map_or(&[], |chain| &chain.other_roots)
    }

    /// The line that holds the root cause of `site`. A site without a chain is its own cause.
    pub fn root_line(&self, site: &Site) -> Location {
        let root = self.chain(site).last().map_or(&site.location, |link| &link.location);
        Location { column: 0, ..root.clone() }
    }

    /// The whole bill by the lines of its root causes, the dearest first.
    pub fn by_root_cause(&self) -> Vec<RootCause<'_>> {
        let mut roots: BTreeMap<Location, RootCause> = BTreeMap::new();
        for (site, tally) in self.bill.by_site() {
            let (line, link) = (self.root_line(site), self.chain(site).last());
            let (cost, frees, others) = Default::default();
            let root =
                roots.entry(line.clone()).or_insert(RootCause { line, cost, site, link, frees, others });
            root.cost += tally.cost;
            root.link = root.link.or(link);
            if self.other_roots(site).is_empty() {
                root.frees += tally.cost;
            }
            for link in self.other_roots(site) {
                match root.others.iter_mut().find(|holder| holder.link.line() == link.line()) {
                    Some(holder) => holder.cost += tally.cost,
                    None => root.others.push(Holder { link, cost: tally.cost }),
                }
            }
        }
        let mut roots: Vec<RootCause> = roots.into_values().filter(|root| root.cost != Cost::ZERO).collect();
        roots.sort_by_key(|root| Reverse(root.cost));
        roots.iter_mut().for_each(|root| root.others.sort_by_key(|holder| Reverse(holder.cost)));
        roots
    }
}

/// Whether the plan decides that the object exists. Other objects may be made inside `&T{…}`, and owe it nothing.
pub(crate) fn follows_from_a_verdict(charge: &Charge) -> bool {
    charge.subject.is_some() || Kind::BOXES.contains(&charge.site.kind)
}
