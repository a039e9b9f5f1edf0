//! Go's verdicts on whole packages, and the twins that they lead to.

use std::sync::Arc;

use hashbrown::HashSet;
use rayon::prelude::*;
use zhbox_frontend::{PackageId, Span};

use super::{Shape, StackSite, Twin};
use crate::plan::{Planner, Unit};

/// What stays in the frame in the production code of some packages.
#[derive(Debug, Default)]
pub struct StackCensus {
    /// In the order of the packages, and then of the source.
    pub sites: Vec<StackSite>,
    /// The calls of a twin, and those of them whose twin has more than locals.
    pub twin_calls: usize,
    pub twin_calls_beyond_locals: usize,
    /// The functions that would be generated.
    pub twins: usize,
    /// The slots that all functions together reserve.
    pub slots: usize,
}

impl Planner<'_> {
    /// The sites of a unit that start within `extent`.
    pub fn stack_sites_in(&self, extent: Span) -> Vec<StackSite> {
        let units = self.package(self.program.file_package(extent.file)).units();
        let overlaps =
            |span: Span| span.file == extent.file && span.start < extent.end && extent.start < span.end;
        let sites =
            units.filter(|unit| overlaps(unit.span(self.program))).flat_map(|it| &self.survey(it).sites);
        let mut sites =
            Vec::from_iter(sites.filter(|it| (extent.start..extent.end).contains(&it.span.start)).copied());
        sites.sort_by_key(|site| site.span);
        sites
    }

    /// Takes the census. Like go2cs's own, it covers code that go2cs then writes by hand.
    pub fn stack_census(&self, packages: impl IntoIterator<Item = PackageId>) -> StackCensus {
        self.prepare();
        let mut packages = Vec::from_iter(packages);
        packages.sort_by_key(|&package| &self.program.package(package).path);
        let units = packages.iter().flat_map(|&package| self.package(package).units());
        let units: Vec<Unit> =
            units.filter(|unit| self.is_production(unit.span(self.program).file)).collect();
        let plans: Vec<_> = units.par_iter().map(|&unit| (self.survey(unit), self.slots(unit))).collect();
        let (mut census, mut twins) = (StackCensus::default(), HashSet::new());
        for (survey, slots) in plans {
            let start = census.sites.len();
            census.sites.extend(&survey.sites);
            census.sites[start..].sort_by_key(|site| site.span);
            let Some(slots) = slots else { continue };
            census.slots += slots.sites.len() + slots.classes.len();
            for twin in slots.twins.values() {
                let chain = chain(twin);
                let is_beyond_locals =
                    chain.iter().flat_map(|it| &it.sites).any(|site| site.1 != Shape::Variable);
                census.twin_calls += 1;
                census.twin_calls_beyond_locals += usize::from(is_beyond_locals);
                census.slots += twin.slots();
                twins.extend(chain);
            }
        }
        StackCensus { twins: twins.len(), ..census }
    }
}

/// A twin, and all that it calls.
fn chain(twin: &Arc<Twin>) -> Vec<&Arc<Twin>> {
    std::iter::once(twin).chain(twin.calls.iter().flat_map(|(_, next)| chain(next))).collect()
}
