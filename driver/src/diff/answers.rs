//! Asks real Go what `testing.AllocsPerRun` answers.

use zhbox_frontend::loader::Target;
use zhbox_vm::Config;

use super::real::Real;
use super::subject::Subject;
use crate::lab::Workload;
use crate::{Error, Session};

impl Session {
    /// The test and the answer of each call in turn, in the tests of `target` that `config` chooses.
    pub(crate) fn answers_of_go(
        &self,
        target: &Target,
        config: &Config,
    ) -> Result<Vec<(String, String)>, Error> {
        if self.targets().len() > 1 {
            let alone =
                Session::open(self.options().clone(), std::slice::from_ref(&target.import_path), &|_| {})?;
            return alone.answers_of_go(&alone.targets()[0], config);
        }
        let subject = Subject::all(self, &Workload::Tests, config).next().transpose()?.flatten();
        let Some(subject) = subject else { return Ok(Vec::new()) };
        let tests = Real::build(&subject, &[], true)?.observe_tests(&subject)?;
        Ok(tests.into_iter().flat_map(|(_, test)| test.answers).collect())
    }
}
