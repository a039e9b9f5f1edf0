//! The manual of the rules, made from their catalogue, and that of the operations.

use std::fmt::Write;

use serde::Serialize;
use zhbox_ir::emit;
use zhbox_ir::mir::Operation;
use zhbox_ir::rules::{Declaration, Family, Preset, Rule, RuleSet};

use crate::toolchain::Release;

/// The families in the order in which they are shown, each with its heading.
pub const FAMILIES: [(Family, &str); 4] = [
    (Family::Emission, "Emission rules"),
    (Family::Meter, "Meters"),
    (Family::Fix, "Fixes"),
    (Family::KnownBad, "Known-bad rules"),
];

/// All that is known of one rule.
#[derive(Debug, Serialize)]
pub struct Entry {
    pub rule: &'static str,
    pub family: &'static str,
    pub summary: &'static str,
    pub needs: Vec<&'static str>,
    pub excludes: Vec<&'static str>,
    /// The presets that have it.
    pub presets: Vec<&'static str>,
    pub go: Option<&'static str>,
    pub before: Option<&'static str>,
    pub after: Option<&'static str>,
    pub applies: Option<&'static str>,
    pub cost: Option<&'static str>,
}

impl Entry {
    /// What the catalogue says of `rule`.
    pub fn of(rule: Rule) -> Entry {
        let names = |rules: &[Rule]| rules.iter().map(|rule| rule.name()).collect();
        let &Declaration { go, before, after, applies, cost, .. } = rule.declaration();
        let [go, before, after, applies, cost] =
            [go, before, after, applies, cost].map(|text| Some(text).filter(|it| !it.is_empty()));
        Entry {
            rule: rule.name(),
            family: rule.family().name(),
            summary: rule.summary(),
            needs: names(rule.needs()),
            excludes: names(rule.excludes()),
            presets: Preset::ALL
                .iter()
                .filter(|&&it| RuleSet::new(it).has(rule))
                .map(|it| it.name())
                .collect(),
            go,
            before,
            after,
            applies,
            cost,
        }
    }

    /// The construct and its C#, each with a label.
    pub fn code(&self) -> impl Iterator<Item = (&'static str, &str)> {
        [("Go", self.go), ("Before", self.before), ("After", self.after)]
            .into_iter()
            .filter_map(|(label, it)| Some((label, it?)))
    }

    /// The rest, each part with a label.
    pub fn prose(&self) -> impl Iterator<Item = (&'static str, String)> {
        let list = |names: &[&str]| (!names.is_empty()).then(|| format!("`{}`", names.join("`, `")));
        [
            ("Applies", self.applies.map(String::from)),
            ("Cost", self.cost.map(String::from)),
            ("Needs", list(&self.needs)),
            ("Excludes", list(&self.excludes)),
            ("In presets", list(&self.presets)),
        ]
        .into_iter()
        .filter_map(|(label, text)| Some((label, text?)))
    }
}

/// The rules of a family, in the catalogue's order.
pub fn rules_of(family: Family) -> impl Iterator<Item = Rule> {
    Rule::ALL.iter().copied().filter(move |rule| rule.family() == family)
}

/// The Go release of a preset.
pub fn go_of(preset: Preset) -> String {
    Release::of_preset(preset).version.to_string()
}

/// The whole manual, as `docs/rules.md` has it.
pub fn markdown() -> String {
    let mut page = String::new();
    write_page(&mut page).expect("a string takes any text");
    page
}

/// The operations, as `docs/operations.md` has them.
pub fn operations_markdown() -> String {
    let code = |text: &str| format!("`{}`", text.replace('|', "\\|"));
    let row = |it: &&Operation| format!("| {} | {} | {} |\n", code(it.name), code(it.go), code(it.csharp));
    let family = |(heading, operations): &(&str, &[&Operation])| {
        let rows: String = operations.iter().map(row).collect();
        format!("\n## {heading}\n\n| Operation | Go | C# |\n| --- | --- | --- |\n{rows}")
    };
    let families: String = emit::FAMILIES.iter().map(family).collect();
    format!(
        "# Operations\n\n<!-- Made by `zhbox rules --operations > docs/operations.md`. -->\n\n\
         Every object in a bill belongs to one operation. [`explain`](plan.md#explain) shows those of a line,\n\
         `--by operation` tables them, and an [assumption](what-if.md#assume) can select one. The C# is a sketch.\n\
         {families}"
    )
}

fn write_page(page: &mut String) -> std::fmt::Result {
    writeln!(page, "# Rules\n\n<!-- Made by `zhbox rules --markdown > docs/rules.md`. -->\n")?;
    writeln!(page, "`--rules` takes a preset and changes to it, as in `2026-08,-ref-params,+pack-views`.")?;
    writeln!(
        page,
        "`zhbox rules NAME` prints one entry of this page. The C# is a sketch of the emission.\n"
    )?;
    writeln!(page, "## Presets\n\n| Preset | Release | Go | Is |\n| --- | --- | --- | --- |")?;
    for &preset in Preset::ALL {
        let release = preset.release().map_or(String::new(), |number| format!("`{number}`"));
        writeln!(page, "| `{}` | {release} | {} | {} |", preset.name(), go_of(preset), preset.summary())?;
    }
    for (family, heading) in FAMILIES {
        writeln!(page, "\n## {heading}")?;
        let (full, brief): (Vec<_>, Vec<_>) =
            rules_of(family).map(Entry::of).partition(|it| it.cost.is_some());
        if !brief.is_empty() {
            writeln!(page, "\n| Rule | Does |\n| --- | --- |")?;
            brief.iter().try_for_each(|it| {
                writeln!(page, "| `{}` | {} |", it.rule, it.summary.replace('|', "\\|"))
            })?;
        }
        full.iter().try_for_each(|entry| write_entry(page, entry))?;
    }
    Ok(())
}

fn write_entry(page: &mut String, entry: &Entry) -> std::fmt::Result {
    writeln!(page, "\n### `{}`\n\n{}\n", entry.rule, entry.summary)?;
    let code: String = entry.code().map(|(label, code)| format!("{label:<7} {code}\n")).collect();
    if !code.is_empty() {
        writeln!(page, "```text\n{code}```\n")?;
    }
    entry.prose().try_for_each(|(label, text)| writeln!(page, "- **{label}:** {text}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_page_is_current() {
        let page = include_str!("../../docs/rules.md").replace("\r\n", "\n");
        assert!(page == markdown(), "run `zhbox rules --markdown > docs/rules.md`");
    }

    #[test]
    fn the_page_of_operations_is_current() {
        let page = include_str!("../../docs/operations.md").replace("\r\n", "\n");
        assert!(page == operations_markdown(), "run `zhbox rules --operations > docs/operations.md`");
    }
}
