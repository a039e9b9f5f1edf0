//! Asks real Go what `testing.AllocsPerRun` answers.

use zhbox_frontend::loader::Target;
use zhbox_vm::Config;

use super::real::Real;
use super::subject::{Kind, Subject};
use crate::lab::world::World;
use crate::{Error, Session};

impl Session {
    /// The test and the answer of each call in turn, in the tests of `target` that `config` chooses.
    pub(crate) fn answers_of_go(
        &self,
        target: &Target,
        config: &Config,
    ) -> Result<Vec<(String, String)>, Error> {
        let Some(runnable) = self.runnable_tests(target, config)? else { return Ok(Vec::new()) };
        let (kind, world, (names, answers)) = (Kind::Tests, World::new(false), Default::default());
        let subject =
            Subject { session: self, target, kind, runnable, names, answers, world, is_independent: true };
        let tests = Real::build(&subject, &[], true)?.observe_tests(&subject)?;
        Ok(tests.into_iter().flat_map(|(_, test)| test.answers).collect())
    }
}
