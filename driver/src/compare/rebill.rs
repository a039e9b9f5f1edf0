//! Measures again what some readings are of.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZero;
use std::sync::atomic::Ordering;

use zhbox_frontend::loader::Target;
use zhbox_vm::{Config, Stop};

use super::Reading;
use crate::test::top_level;
use crate::{Call, Error, Origin, Session, TestEvent, Testing, in_parallel, replacements};

/// Runs tests, benchmarks and functions by the names that readings give.
pub struct Rebiller<'a> {
    pub config: &'a Config,
    /// How many packages run at once. The default is one for each core.
    pub jobs: Option<NonZero<usize>>,
    /// Is told of each package as it starts.
    pub progress: &'a (dyn Fn(&str) + Sync),
}

/// What went wrong in which package.
pub type Faults = Vec<(String, Error)>;

/// The bills of one package, or why its run gave fewer than it should.
type Bills = (Vec<Reading>, Option<Error>);

impl Rebiller<'_> {
    /// The bills of those of `wanted` that are in the sessions' targets, and what went wrong in which package.
    pub fn bill(&self, sessions: &[Session], wanted: &[Reading]) -> Result<(Vec<Reading>, Faults), Error> {
        let targets: Vec<_> =
            sessions.iter().flat_map(|it| it.targets().iter().map(move |target| (it, target))).collect();
        let (calls, tests): (Vec<_>, Vec<_>) = wanted.iter().partition(|it| it.origin == Origin::Call);
        let mut results = in_parallel(&targets, self.jobs, |&(session, target)| {
            (self.progress)(&target.import_path);
            (target, self.test(session, target, &of_targets(&tests, std::slice::from_ref(target))))
        });
        for session in sessions {
            let called = self.call(session, &of_targets(&calls, session.targets()));
            let bills = called.map_or_else(|error| (Vec::new(), Some(error)), |bills| (bills, None));
            results.push((&session.targets()[0], bills));
        }
        if self.config.interrupt.load(Ordering::Relaxed) {
            return Err(Error::Interrupted);
        }
        let (mut all, mut faults) = (Vec::new(), Vec::new());
        for (target, (bills, fault)) in results {
            all.extend(bills);
            faults.extend(fault.map(|fault| (target.import_path.clone(), fault)));
        }
        Ok((all, faults))
    }

    fn test(&self, session: &Session, target: &Target, wanted: &[&Reading]) -> Bills {
        if wanted.is_empty() || self.config.interrupt.load(Ordering::Relaxed) {
            return Bills::default();
        }
        if replacements::is_whole(&target.import_path) {
            return (
                Vec::new(),
                Some(Error::Usage("zhbox replaces the package whole, so its tests cannot run".into())),
            );
        }
        let (benchmarks, tests): (Vec<&Reading>, Vec<&Reading>) =
            wanted.iter().partition(|it| matches!(it.origin, Origin::Benchmark { .. }));
        let mut config = self.config.clone();
        let mut flags = vec![format!("-test.run={}", pattern(&tests))];
        flags.extend((!benchmarks.is_empty()).then(|| format!("-test.bench={}", pattern(&benchmarks))));
        flags.extend(
            tests.iter().any(|it| it.origin == Origin::WholeTest).then(|| "-test.billtests".to_owned()),
        );
        config.args.splice(0..0, flags);
        let iterations: BTreeMap<_, _> = benchmarks.iter().map(|it| (it.name.clone(), it.runs)).collect();
        let iterations = [(target.import_path.clone(), iterations)].into();
        let (mut bills, mut fault) = Bills::default();
        let testing = Testing { goes_on: true, recounts: false, iterations };
        session.test_package_with(target, &config, &testing, &mut |event| match event {
            TestEvent::Measured(measured) => bills.push(Reading::from(&*measured)),
            TestEvent::Finished(Err(error)) => fault = Some(error),
            TestEvent::Finished(Ok(Some(outcome))) if !matches!(outcome.stop, Stop::Exit(_)) => {
                fault = Some(Error::Usage(outcome.stop.to_string()))
            }
            _ => {}
        });
        (bills, fault)
    }

    fn call(&self, session: &Session, wanted: &[&Reading]) -> Result<Vec<Reading>, Error> {
        let output = &mut |_, _: &[u8]| {};
        let calls = match wanted {
            [] => Vec::new(),
            [only] if only.name == "main" => {
                Vec::from_iter(session.cost_of_main(self.config, output)?.1.map(Call::Billed))
            }
            _ => session.cost_of_functions(&pattern(wanted), self.config, output)?,
        };
        let billed =
            calls.iter().filter_map(|call| if let Call::Billed(it) = call { Some(it.into()) } else { None });
        Ok(billed.collect())
    }
}

fn of_targets<'r>(readings: &[&'r Reading], targets: &[Target]) -> Vec<&'r Reading> {
    let is_here = |it: &&Reading| {
        it.package.is_empty() || targets.iter().any(|target| target.import_path == it.package)
    };
    readings.iter().copied().filter(is_here).collect()
}

/// What matches the top-level functions of these readings, and no others.
fn pattern(readings: &[&Reading]) -> String {
    let names = BTreeSet::from_iter(readings.iter().map(|it| regex_lite::escape(top_level(&it.name))));
    format!("^({})$", Vec::from_iter(names).join("|"))
}
