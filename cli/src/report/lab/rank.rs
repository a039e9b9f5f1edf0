//! Lays out a ranking: the rules by what they save, those in force, and the way to the target.

use zhbox_costmodel::Cost;
use zhbox_driver::lab::{Effect, Ranked, Ranking, Reach, Spread, Target};
use zhbox_ir::RuleSet;
use zhbox_ir::rules::{Change, Family};

use super::chart::{Bar, Chart};
use super::{Block, FIGURES, Report, figures, in_words};
use crate::report::source::Sources;
use crate::report::table::Table;
use crate::report::words::{counted, grouped};

pub fn report(base: &RuleSet, ranking: &Ranking, top: usize, sources: &Sources) -> Report {
    let Ranking { measurements, runs, total, .. } = ranking;
    let mut report = Report::default();
    let cost = in_words(*total, *runs);
    if let [(package, title)] = &measurements[..] {
        report.add(Block::Heading(format!("{package} {title} under {base}: {cost} per run")));
    } else {
        let packages = counted(measurements.chunk_by(|one, next| one.0 == next.0).count(), "package");
        let count = measurements.len();
        report.add(Block::Heading(format!(
            "{count} measurements in {packages} under {base}: {cost} for one run of each"
        )));
        report.add(Block::Text(
            "Rules are ordered by the measurements that reach zero and the tests that start to pass, \
             then by the mean share that a measurement saves."
                .into(),
        ));
    }
    report.add_doubts(ranking.doubts.iter(), top, |at| sources.place(at));
    let start = Bar { label: base.to_string(), total: *total, saves: Cost::ZERO, adds: Cost::ZERO };
    let bars = [start].into_iter().chain(moving(&ranking.candidates).map(|(ranked, effect)| Bar {
        label: format!("+{}", ranked.rule.name()),
        total: effect.total,
        saves: effect.saves,
        adds: effect.adds,
    }));
    report.add(Block::Chart(Chart { runs: *runs, bars: bars.collect() }));
    add_rules(&mut report, ranking, &ranking.candidates, '+');
    if !ranking.in_force.is_empty() {
        report.add(Block::Heading("Without each rule that is on".into()));
        add_rules(&mut report, ranking, &ranking.in_force, '-');
    }
    if let Some(reach) = &ranking.reach {
        add_reach(&mut report, reach, *runs);
        report.add_causes(&reach.remains, *runs, top, sources);
    }
    report
}

/// Whether the rule itself does anything, beyond what the rules that it needs do.
fn moves(ranked: &Ranked, effect: &Effect) -> bool {
    let is_own = ranked.total_without != Some(effect.total);
    let changes_verdicts =
        effect.spread.moved == 0 && effect.spread.start_passing + effect.spread.start_failing > 0;
    effect.saves + effect.adds != Cost::ZERO && is_own || effect.changes_behaviour || changes_verdicts
}

fn moving(rules: &[Ranked]) -> impl Iterator<Item = (&Ranked, &Effect)> {
    rules
        .iter()
        .filter_map(|ranked| Some((ranked, ranked.effect.as_ref().ok().filter(|it| moves(ranked, it))?)))
}

fn add_rules(report: &mut Report, ranking: &Ranking, rules: &[Ranked], sign: char) {
    let has_several = ranking.measurements.len() > 1;
    let mut table = Table::new(if has_several { &SPREAD } else { &FIGURES }, &["rule", "along with", ""]);
    for (ranked, effect) in moving(rules) {
        let note = if effect.changes_behaviour { "behaviour changes" } else { "" }.to_owned();
        let text = [format!("{sign}{}", ranked.rule.name()), listed(&ranked.along_with), note];
        let cells = match has_several {
            true => spread(&effect.spread).to_vec(),
            false => figures(effect.total, effect.saves, effect.adds, ranking.runs).to_vec(),
        };
        table.row(cells.into_iter().chain(text));
    }
    if table.rows().len() > 1 {
        report.add(Block::Table(table));
    }
    let idle =
        rules.iter().filter(|ranked| ranked.effect.as_ref().is_ok_and(|effect| !moves(ranked, effect)));
    let (fixes, others): (Vec<_>, Vec<_>) = idle.map(|it| it.rule).partition(|it| it.family() == Family::Fix);
    let fixes = (!fixes.is_empty()).then(|| counted(fixes.len(), "fix-… rule"));
    let names: Vec<String> = others.iter().map(|rule| rule.name().to_owned()).chain(fixes).collect();
    if !names.is_empty() {
        report.add(Block::Text(format!("No effect of their own: {}.", names.join(", "))));
    }
    for (ranked, why) in rules.iter().filter_map(|ranked| Some((ranked, ranked.effect.as_ref().err()?))) {
        report.add(Block::Text(format!("{sign}{} is not priced: {why}.", ranked.rule.name())));
    }
    for (ranked, effect) in rules.iter().filter_map(|ranked| Some((ranked, ranked.effect.as_ref().ok()?))) {
        if !effect.unmeasured.is_empty() {
            let (name, why) = (ranked.rule.name(), effect.unmeasured.join("; "));
            report.add(Block::Text(format!("{sign}{name} is priced in part: {why}.")));
        }
    }
}

/// The headings of [`spread`].
const SPREAD: [&str; 5] = ["at zero", "passing", "mean objects", "mean bytes", "moved"];

/// The cells for a rule's effect on several measurements. A zero is left blank.
fn spread(spread: &Spread) -> [String; 5] {
    let count = |more: u32, fewer: u32| {
        let parts = [('+', more), ('-', fewer)].into_iter().filter(|&(_, count)| count > 0);
        Vec::from_iter(parts.map(|(sign, count)| format!("{sign}{count}"))).join(" ")
    };
    let share = |saving: f64| if saving == 0.0 { String::new() } else { format!("{:+.1}%", saving * -100.0) };
    [
        count(spread.reach_zero, spread.leave_zero),
        count(spread.start_passing, spread.start_failing),
        share(spread.mean_saving.counted),
        share(spread.mean_saving.bytes),
        spread.moved.to_string(),
    ]
}

fn add_reach(report: &mut Report, reach: &Reach, runs: u64) {
    let target = match reach.target {
        Target::Objects(0) | Target::Bytes(0) => "zero".to_owned(),
        Target::Objects(most) => counted(grouped(most), "object"),
        Target::Bytes(most) => counted(grouped(most), "byte"),
    };
    let (cost, changes) = (in_words(reach.total, runs), counted(reach.changes.len(), "change"));
    report.add(Block::Heading(match (reach.is_reached, reach.changes.is_empty()) {
        (true, true) => format!("The target of {target} is met already"),
        (true, false) => format!("The target of {target} takes {changes}, and leaves {cost}"),
        (false, true) => format!("The target of {target} is out of reach: no rule brings it nearer"),
        (false, false) => format!("The target of {target} is out of reach: {changes} leave at best {cost}"),
    }));
    if !reach.changes.is_empty() {
        report.add(Block::Text(format!("  --rules {}", reach.rules)));
    }
    if !reach.is_smallest {
        report
            .add(Block::Text("None of these can be left out, but a smaller set of others may exist.".into()));
    }
    if !reach.remains.is_empty() {
        report.add(Block::Text("What remains:".into()));
    }
}

fn listed(changes: &[Change]) -> String {
    changes.iter().map(Change::to_string).collect::<Vec<_>>().join(",")
}
