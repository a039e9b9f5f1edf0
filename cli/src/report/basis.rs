//! What a report stands on: its presets, how each was got, and whether there is a later one.

use std::collections::BTreeSet;
use std::io::{self, Write};

use zhbox_ir::{Preset, RuleSet};

use super::style::HEADING;

/// That in a line, unless all the rules are Go's own.
pub fn describe<'a>(sets: impl IntoIterator<Item = &'a RuleSet>) -> Option<String> {
    let presets = BTreeSet::from_iter(sets.into_iter().filter(|it| !it.is_go()).map(RuleSet::preset));
    let one = |preset: &Preset| match preset.is_measured() {
        true => format!("Preset {} was measured on .NET.", preset.name()),
        false => format!("Preset {} was read from go2cs's source, not measured.", preset.name()),
    };
    let later =
        (*presets.last()? != Preset::LATEST).then(|| format!("The latest is {}.", Preset::LATEST.name()));
    Some(Vec::from_iter(presets.iter().map(one).chain(later)).join(" "))
}

/// Ends a report with it.
pub fn print<'a>(sets: impl IntoIterator<Item = &'a RuleSet>) -> io::Result<()> {
    describe(sets).map_or(Ok(()), |line| writeln!(anstream::stdout(), "{HEADING}{line}{HEADING:#}"))
}
