//! Shows why a bill's objects exist: the chains behind a line, and the bill by root cause.

use zhbox_costmodel::Cost;
use zhbox_costmodel::bill::Site;
use zhbox_driver::{Link, Measured, RootCause};

use super::bill::{add_remainder, per_run};
use super::source::Sources;
use super::table::Table;

/// The share of a bill, in percent, that its leading causes add up to.
const LEADING_SHARE: u64 = 80;
/// The share that must have its cause on another line for the causes to say more than the lines do.
const NOTABLE_SHARE: u64 = 10;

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
    let mut table = Table::new(&["objects", "bytes", "share"], &["root cause", "why"]);
    for RootCause { line, cost, site, link } in roots.iter().take(top) {
        let why = link.map_or_else(|| format!("makes {}", site.object_name()), |it| it.message.clone());
        let rest = [format!("{}%", meter.percent(*cost)), sources.place(line), why];
        table.row(per_run(*cost, measured.runs).into_iter().chain(rest));
    }
    add_remainder(&mut table, roots.iter().skip(top).map(|root| root.cost), measured.runs, "other cause");
    table
}

/// The chains behind `sites`, in their order. Of those that end on one line, the first stands for all.
pub fn chains<'m>(measured: &'m Measured, sites: &[&Site]) -> Vec<&'m [Link]> {
    let mut roots = std::collections::HashSet::new();
    let explained = sites.iter().filter(|site| !measured.chain(site).is_empty());
    explained.filter(|site| roots.insert(measured.root_line(site))).map(|site| measured.chain(site)).collect()
}

/// A sentence for each link of `chain`, and then the remedy for its root cause.
pub fn sentences(chain: &[Link], sources: &Sources) -> Vec<String> {
    let links = (1..)
        .zip(chain)
        .map(|(number, link)| format!("{number}. {} ({})", link.message, sources.place(&link.location)));
    links.chain(chain.last().map(|root| format!("To free it, {}.", root.remedy))).collect()
}
