//! Shows how converted code compares with Go.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::{Map, Value, json};
use zhbox_costmodel::bill::Doubt;
use zhbox_driver::Place;
use zhbox_driver::diff::{Behaviour, Comparison, Verdict, defect};
use zhbox_ir::rules::{Family, Outlook, Preset};

use super::short_path;
use super::style::{BAD, GOOD, HEADING, NOTE, TITLE};
use super::words::{clipped, grouped, printable};

const LONGEST_TEXT: usize = 160;

pub fn record(it: &Comparison) -> Value {
    let origins = it.origins.iter().map(|origin| {
        let mut record = place_record(&origin.place);
        (record["cause"], record["message"]) = (json!(origin.cause.name()), json!(defect(origin.cause)));
        record
    });
    let parting = it.parting.as_ref().map(|parting| {
        let mut record = place_record(&parting.place);
        if let Some([go, emitted]) = &parting.values {
            (record["go"], record["emitted"]) = (json!(go), json!(emitted));
        }
        record
    });
    json!({
        "package": it.package,
        "func": it.name,
        "go": it.go.result,
        "emitted": it.emitted.result,
        "verdict": it.verdict.name(),
        "causes": it.causes.iter().map(|cause| cause.name()).collect::<Vec<_>>(),
        "upstream": Map::from_iter(it.causes.iter().filter_map(|cause| {
            Some((cause.name().to_owned(), json!(outlook(cause.outlook()?).0)))
        })),
        "rules": it.rules.to_string(),
        "cure": (!it.causes.is_empty()).then(|| it.cure().to_string()),
        "reason": it.reason,
        "output": output_record(&it.go, &it.emitted),
        "origins": origins.collect::<Vec<_>>(),
        "parting": parting,
        "like": it.like,
        "doubts": it.emitted.doubts.iter().map(doubt_record).collect::<Vec<_>>(),
    })
}

/// Its name in JSON, and a sentence.
fn outlook(outlook: Outlook) -> (&'static str, String) {
    let latest = Preset::LATEST.name();
    match outlook {
        Outlook::Fixed(preset) => ("fixed", format!("go2cs has this fix from {} on", preset.name())),
        Outlook::PartlyFixed => (
            "partly-fixed",
            format!("go2cs has part of this fix by {latest}; whether it covers this case is unknown"),
        ),
        Outlook::Open => ("open", format!("go2cs still lacks this fix at {latest}")),
        Outlook::Unmodelled | Outlook::Unknown => {
            ("unknown", format!("whether go2cs has this fix by {latest} is unknown"))
        }
    }
}

fn doubt_record(doubt: &Doubt) -> Value {
    let mut record = json!(doubt);
    record["file"] = json!(file_of(doubt));
    record
}

fn file_of(doubt: &Doubt) -> String {
    short_path(Path::new(&*doubt.location.file))
}

fn place_record(place: &Place) -> Value {
    json!({ "file": short_path(&place.position.path), "line": place.position.line, "column": place.position.column })
}

/// The first line of output that differs.
pub fn output_record(go: &Behaviour, emitted: &Behaviour) -> Option<Value> {
    go.first_difference(emitted)
        .map(|(line, [go, emitted])| json!({ "line": line, "go": go, "emitted": emitted }))
}

pub fn badge(verdict: Verdict) -> String {
    let style = match verdict {
        Verdict::Same => GOOD,
        Verdict::Unspecified => NOTE,
        _ => BAD,
    };
    format!("{style}{}{style:#}", verdict.name())
}

fn row(label: &str, text: &str) -> String {
    format!("  {HEADING}{label:<10}{HEADING:#} {text}\n")
}

fn shown(text: &str) -> String {
    printable(&clipped(text, LONGEST_TEXT))
}

/// Two rows with what differs: the results, the first line of output, or both.
pub fn contrast(go: &Behaviour, emitted: &Behaviour, verdict: Verdict) -> String {
    let output = go.first_difference(emitted).filter(|_| verdict != Verdict::Unfinished);
    let side = |index: usize, own: &Behaviour| {
        let line = output.map(|(number, lines)| match lines[index] {
            Some(line) => {
                format!("prints `{}` on line {number}", shown(line.strip_suffix('\n').unwrap_or(line)))
            }
            None => format!("prints no line {number}"),
        });
        let result = if own.result.is_empty() { "returns".to_owned() } else { shown(&own.result) };
        let result = (go.result != emitted.result || output.is_none()).then_some(result);
        result.into_iter().chain(line).collect::<Vec<_>>().join("; ")
    };
    let other = if matches!(verdict, Verdict::Fault | Verdict::Doubted) { "zhbox" } else { "converted" };
    row("Go", &side(0, go)) + &row(other, &side(1, emitted))
}

/// A place with its line, and a remark under the part that it spans.
fn marked(label: &str, place: &Place, remark: &str) -> String {
    let (position, line) = (&place.position, place.line_text());
    let before = place.file_text[..place.range.start].rsplit('\n').next().unwrap_or_default().trim_start();
    let own = place.file_text[place.range.start..place.range.end.max(place.range.start)]
        .lines()
        .next()
        .unwrap_or_default();
    let width = |text: &str| unicode_width::UnicodeWidthStr::width(printable(text).as_str());
    let marks = match line.len() < LONGEST_TEXT {
        true => format!("{}{NOTE}{}{NOTE:#} ", " ".repeat(width(before)), "^".repeat(width(own).max(1))),
        false => String::new(),
    };
    let title = format!("{}:{}", printable(&short_path(&position.path)), position.line);
    row(label, &title) + &row("", &format!("  {}", shown(line))) + &row("", &format!("  {marks}{remark}"))
}

/// All that is known of one item, in lines.
pub fn describe(it: &Comparison) -> String {
    let name = printable(&format!("{}.{}", it.package, it.name));
    let mut text = format!("{} {TITLE}{name}{TITLE:#} under {}\n", badge(it.verdict), it.rules);
    text += &contrast(&it.go, &it.emitted, it.verdict);
    for (index, line) in it.reason.iter().flat_map(|reason| reason.lines()).enumerate() {
        text += &row(if index == 0 { "because" } else { "" }, &printable(line));
    }
    for cause in &it.causes {
        let sign = if cause.family() == Family::Fix { '+' } else { '-' };
        text += &row("cure", &format!("{TITLE}{sign}{}{TITLE:#}: {}", cause.name(), cause.summary()));
        text.extend(cause.outlook().map(|it| row("upstream", &outlook(it).1)));
    }
    text.extend(it.origins.iter().map(|origin| marked("arises at", &origin.place, defect(origin.cause))));
    text.extend(it.parting.iter().map(|parting| {
        let remark = match &parting.values {
            Some([go, emitted]) => format!("this is {}, and in Go {}", shown(emitted), shown(go)),
            None => "the runs go different ways from here".to_owned(),
        };
        marked("parts at", &parting.place, &remark)
    }));
    for (index, doubt) in it.emitted.doubts.iter().enumerate() {
        let sentence = format!("{}:{}: {}", file_of(doubt), doubt.location.line, doubt.reason);
        text += &row(if index == 0 { "doubt" } else { "" }, &printable(&sentence));
    }
    for (index, name) in it.alike.iter().enumerate() {
        text += &row(if index == 0 { "likewise" } else { "" }, &printable(name));
    }
    text
}

/// `40 same, 1 diverges`.
pub fn summary(tally: &BTreeMap<Verdict, u64>) -> String {
    let part = |(&verdict, &count): (&Verdict, &u64)| match (verdict, count) {
        (Verdict::Diverges, 2..) => format!("{} diverge", grouped(count)),
        _ => format!("{} {}", grouped(count), verdict.name()),
    };
    if tally.is_empty() {
        "nothing compared".into()
    } else {
        tally.iter().map(part).collect::<Vec<_>>().join(", ")
    }
}
