//! `zhbox rules`: the presets and the catalogue, or all that is known of some rules.

use std::io::{self, Write};

use zhbox_driver::manual::{self, Entry, FAMILIES};
use zhbox_driver::{Error, did_you_mean};
use zhbox_ir::{Preset, Rule, RuleSet};

use crate::args::RulesArgs;
use crate::report::print_json;
use crate::report::style::TITLE;
use crate::status::{Outcome, Status};

pub fn run(args: &RulesArgs) -> Outcome {
    let named: Vec<Vec<Rule>> = args.names.iter().map(|name| rules_named(name)).collect::<Result<_, _>>()?;
    let rules = if named.is_empty() { Rule::ALL.to_vec() } else { named.concat() };
    let mut out = anstream::stdout();
    match () {
        () if args.markdown => write!(out, "{}", manual::markdown())?,
        () if args.operations => write!(out, "{}", manual::operations_markdown())?,
        () if args.json => rules.into_iter().try_for_each(|rule| print_json(&Entry::of(rule)))?,
        () if named.is_empty() => list(&mut out)?,
        () => rules.into_iter().try_for_each(|rule| describe(&mut out, &Entry::of(rule)))?,
    }
    Ok(Status::Fine)
}

/// A rule, or the rules of a preset.
fn rules_named(name: &str) -> Result<Vec<Rule>, Error> {
    let preset = Preset::ALL.iter().find(|preset| preset.name() == name);
    let rules =
        Rule::named(name).map(|rule| vec![rule]).or(preset.map(|&it| RuleSet::new(it).iter().collect()));
    let known =
        Rule::ALL.iter().map(|rule| rule.name()).chain(Preset::ALL.iter().map(|preset| preset.name()));
    rules.ok_or_else(|| Error::Usage(format!("unknown rule or preset `{name}`{}", did_you_mean(name, known))))
}

fn list(out: &mut impl Write) -> io::Result<()> {
    let width = Rule::ALL.iter().map(|rule| rule.name().len()).max().unwrap_or(0);
    writeln!(out, "{TITLE}Presets{TITLE:#}")?;
    for &preset in Preset::ALL {
        writeln!(out, "  {:width$}  {}", preset.name(), preset.summary())?;
    }
    for (family, heading) in FAMILIES {
        writeln!(out, "\n{TITLE}{heading}{TITLE:#}")?;
        manual::rules_of(family)
            .try_for_each(|rule| writeln!(out, "  {:width$}  {}", rule.name(), rule.summary()))?;
    }
    writeln!(
        out,
        "\n`zhbox rules NAME` shows a rule's Go, its C# before and after, and what it needs and costs."
    )
}

fn describe(out: &mut impl Write, entry: &Entry) -> io::Result<()> {
    writeln!(out, "{TITLE}{}{TITLE:#}: {}", entry.rule, entry.summary)?;
    for (label, text) in entry.code().map(|(label, code)| (label, code.to_owned())).chain(entry.prose()) {
        writeln!(out, "  {label:<10}  {text}")?;
    }
    writeln!(out)
}
