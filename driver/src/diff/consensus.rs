//! What Go's own runs of one item agree on. Map order, scheduling and addresses make up the rest.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::behaviour::{Behaviour, pattern};

/// The runs so far, by real Go and by the `go` preset under different seeds. Neither list is empty.
pub(super) struct Consensus {
    by_go: Vec<Behaviour>,
    by_preset: Vec<Behaviour>,
}

impl Consensus {
    pub fn new(go: Behaviour, preset: Behaviour) -> Self {
        let mut consensus = Consensus { by_go: Vec::new(), by_preset: Vec::new() };
        consensus.add(Some(go), preset);
        consensus
    }

    pub fn add(&mut self, go: Option<Behaviour>, preset: Behaviour) {
        self.by_go.extend(go);
        self.by_preset.push(preset);
    }

    pub fn runs(&self) -> u64 {
        self.by_preset.len() as u64
    }

    pub fn go(&self) -> &Behaviour {
        &self.by_go[0]
    }

    pub fn preset(&self) -> &Behaviour {
        &self.by_preset[0]
    }

    /// Whether the first runs and the converted one all finished, and not all alike.
    pub fn is_doubtful(&self, emitted: &Behaviour) -> bool {
        let runs = [self.go(), self.preset(), emitted];
        runs.iter().all(|run| run.unfinished.is_none()) && runs.iter().any(|run| *run != emitted)
    }

    /// Whether the item behaves differently from one run to the next.
    pub fn varies(&self) -> bool {
        [&self.by_go, &self.by_preset].iter().any(|runs| runs.iter().any(|run| *run != runs[0]))
    }

    pub fn is_fault(&self) -> bool {
        !self.varies() && self.go() != self.preset() && !self.differs_by_addresses(self.preset())
    }

    /// Why runs that the consensus admits may differ.
    pub fn variation(&self) -> &'static str {
        match self.differs_by_addresses(self.preset()) {
            true => "it shows addresses",
            false => "Go's own runs differ, as map order, scheduling and the clock make them",
        }
    }

    fn differs_by_addresses(&self, run: &Behaviour) -> bool {
        // gc's heap starts at 0xc000000000, which in decimal is 824633720832.
        static HEAP_ADDRESS: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b8246\d{8}\b"));
        let go = self.go();
        go != run
            && (masked(go) == masked(run)
                || [&go.result, &go.output].iter().any(|it| HEAP_ADDRESS.is_match(it)))
    }

    /// Whether a run does all that each of Go's does.
    pub fn admits(&self, run: &Behaviour) -> bool {
        if run.unfinished.is_some() || run == self.go() || !self.varies() && self.go() == self.preset() {
            return run == self.go();
        }
        let all: Vec<_> = self.by_go.iter().chain(&self.by_preset).map(masked).collect();
        let (own, counts): (_, Vec<_>) = (masked(run), all.iter().map(line_counts).collect());
        let own_counts = line_counts(&own);
        let count = |counts: &HashMap<&str, usize>, line: &str| counts.get(line).copied().unwrap_or(0);
        let has_enough = |line: &&str| counts.iter().any(|it| count(it, line) <= count(&own_counts, line));
        (own.0 == all[0].0 || all.iter().any(|it| it.0 != all[0].0)) && counts[0].keys().all(has_enough)
    }
}

/// The result and the output, without what may be addresses.
fn masked(run: &Behaviour) -> (String, String) {
    static ADDRESS: LazyLock<Regex> = LazyLock::new(|| pattern(r"0x[0-9a-f]{4,}"));
    (ADDRESS.replace_all(&run.result, "0x").into(), ADDRESS.replace_all(&run.output, "0x").into())
}

fn line_counts((_, output): &(String, String)) -> HashMap<&str, usize> {
    let mut counts = HashMap::new();
    output.lines().for_each(|line| *counts.entry(line).or_default() += 1);
    counts
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(output: &str) -> Behaviour {
        Behaviour::new("exit status 0", output.as_bytes())
    }

    #[test]
    fn a_steady_difference_from_real_go_is_a_fault() {
        let mut consensus = Consensus::new(run("1\n"), run("2\n"));
        consensus.add(Some(run("1\n")), run("2\n"));
        assert!(consensus.is_fault());
    }

    #[test]
    fn only_steady_lines_are_held_to() {
        let mut consensus = Consensus::new(run("a b\nsum 3\n"), run("a b\nsum 3\n"));
        consensus.add(None, run("b a\nsum 3\n"));
        assert!(!consensus.is_fault() && consensus.admits(&run("a c\nsum 3\n")));
        assert!(!consensus.admits(&run("a b\nsum 4\n")));
    }

    #[test]
    fn addresses_are_no_fault() {
        let consensus = Consensus::new(run("0xc000012345 1\n"), run("0x10a40 1\n"));
        assert!(!consensus.is_fault() && consensus.admits(&run("0x10b00 1\n")));
        assert!(!consensus.admits(&run("0x10b00 2\n")));
    }
}
