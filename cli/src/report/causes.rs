//! Shows why a bill's objects exist: the chains behind a line, and the bill by root cause.

use zhbox_costmodel::Cost;
use zhbox_costmodel::bill::{Location, Site};
use zhbox_driver::{Link, Measured, RootCause};

use super::bill::{add_remainder, per_run};
use super::source::Sources;
use super::table::Table;
use super::words::average;

/// The share of a bill, in percent, that its leading causes add up to.
const LEADING_SHARE: u64 = 80;
/// The share that must have its cause on another line for the causes to say more than the lines do.
const NOTABLE_SHARE: u64 = 10;
/// How many other causes are named under one.
const MOST_HOLDERS: usize = 4;

/// What shares are taken of: objects, or bytes if none is counted.
struct Meter {
    unit: &'static str,
    read: fn(Cost) -> u64,
    total: u64,
}

impl Meter {
    fn of(measured: &Measured) -> Meter {
        match measured.bill.total() {
            Cost { counted: 0, bytes } => Meter { unit: "bytes", read: |cost| cost.bytes, total: bytes },
            Cost { counted, .. } => Meter { unit: "objects", read: |cost| cost.counted, total: counted },
        }
    }

    /// Rounded down, so that 100 means all.
    fn percent(&self, cost: Cost) -> u64 {
        (u128::from((self.read)(cost)) * 100 / u128::from(self.total.max(1))) as u64
    }
}

/// Such as "3 lines cause 82% of the objects." A free bill has no such sentence.
pub fn concentration(measured: &Measured) -> Option<String> {
    let (meter, mut sum) = (Meter::of(measured), Cost::ZERO);
    let last = measured.by_root_cause().iter().position(|root| {
        sum += root.cost;
        meter.percent(sum) >= LEADING_SHARE
    })?;
    let lines = if last == 0 { "1 line causes".to_owned() } else { format!("{} lines cause", last + 1) };
    Some(format!("{lines} {}% of the {}.", meter.percent(sum), meter.unit))
}

/// Whether much of the bill is caused away from the lines that pay for it.
pub fn are_notable(measured: &Measured) -> bool {
    let is_remote = |site: &Site| {
        let root = measured.root_line(site);
        (&root.file, root.line) != (&site.location.file, site.location.line)
    };
    let remote = measured.bill.charges.iter().filter(|charge| is_remote(&charge.site));
    Meter::of(measured).percent(remote.map(|charge| charge.tally.cost).sum()) >= NOTABLE_SHARE
}

/// The `top` dearest root causes.
pub fn table(measured: &Measured, top: usize, sources: &Sources) -> Table {
    let (meter, roots) = (Meter::of(measured), measured.by_root_cause());
    let mut table = Table::new(&["objects", "bytes", "share", "frees alone"], &["root cause", "why"]);
    let amount = |cost: Cost| average((meter.read)(cost), measured.runs);
    for RootCause { line, cost, site, link, frees, others } in roots.iter().take(top) {
        let why = link.map_or_else(|| format!("makes {}", site.object_name()), |it| it.message.clone());
        let rest = [format!("{}%", meter.percent(*cost)), amount(*frees), sources.place(line), why];
        table.row(per_run(*cost, measured.runs).into_iter().chain(rest));
        let held = others.iter().map(|it| format!("{} ({})", place(it.link, sources), amount(it.cost)));
        also_held(held).iter().for_each(|sentence| table.remark(sentence));
    }
    add_remainder(&mut table, roots.iter().skip(top).map(|root| root.cost), measured.runs, "other cause");
    table
}

/// The sites that have a chain, in their order. Of those whose chains end on one line, the first stands for all.
pub fn explained<'s>(measured: &Measured, sites: &[&'s Site]) -> Vec<&'s Site> {
    let mut roots = std::collections::HashSet::new();
    let explained = sites.iter().copied().filter(|site| !measured.chain(site).is_empty());
    explained.filter(|site| roots.insert(measured.root_line(site))).collect()
}

/// A sentence for each link of a site's chain, the remedy for its root cause, and what else holds the box.
pub fn sentences(measured: &Measured, site: &Site, sources: &Sources) -> Vec<String> {
    let (chain, others) = (measured.chain(site), measured.other_roots(site));
    let links = (1..)
        .zip(chain)
        .map(|(number, link)| format!("{number}. {} ({})", link.message, place(link, sources)));
    let aim = if others.is_empty() { "free it" } else { "remove this cause" };
    let remedy = chain.last().map(|root| format!("To {aim}, {}.", root.remedy));
    links.chain(remedy).chain(also_held(others.iter().map(|link| place(link, sources)))).collect()
}

fn place(link: &Link, sources: &Sources) -> String {
    sources.place(&Location { column: 0, ..link.location.clone() })
}

fn also_held(mut places: impl Iterator<Item = String>) -> Option<String> {
    let named: Vec<_> = places.by_ref().take(MOST_HOLDERS).collect();
    let rest = if places.next().is_some() { " and others" } else { "" };
    (!named.is_empty()).then(|| format!("Also held by {}{rest}.", named.join(", ")))
}
