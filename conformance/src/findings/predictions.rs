//! The predictions of go2cs's design documents, from `data/predictions.tsv`.

use zhbox_driver::lab::{Lab, Workload};
use zhbox_driver::{Error, Written};

use super::{config, markdown_table, note, open, subject};
use crate::table::Row;

/// How far from a figure "about" reaches, as a share of it.
const ABOUT: f64 = 0.2;

pub(super) fn section(rows: &[Row]) -> String {
    let outcomes: Vec<_> = rows.iter().map(|row| (row, measure(row))).collect();
    let holds = |row: &Row, [before, after]: [u64; 2]| is_met(&row["predicted"], before, after);
    let held =
        outcomes.iter().filter(|(row, outcome)| outcome.as_ref().is_ok_and(|&it| holds(row, it))).count();
    let cells = |(row, outcome): &(&Row, Result<[u64; 2], Error>)| {
        let (figures, verdict) = match *outcome {
            Ok([before, after]) => {
                let verdict = if holds(row, [before, after]) { "Holds." } else { "**Fails.**" };
                (
                    format!("{before} → {after}"),
                    format!("{verdict} {}", note(row, &after.to_string()).unwrap_or_default()),
                )
            }
            Err(ref error) => ("-".to_owned(), format!("Not priced: {error}")),
        };
        let rules = format!("`{}`, then `{}`", row["rules"], row["changes"]);
        let predicted = format!("{}: {}", row["meter"], row["predicted"]);
        vec![subject(row), rules, predicted, figures, verdict.trim_end().to_owned()]
    };
    format!(
        "## Predictions\n\n{held} of {} hold. \"About\" allows {:.0}% either way.\n\n{}",
        rows.len(),
        ABOUT * 100.0,
        markdown_table(&["Test", "Rules", "Predicted", "zhbox", "Verdict"], outcomes.iter().map(cells)),
    )
}

/// The row's meter for one run, before its changes and after them.
fn measure(row: &Row) -> Result<[u64; 2], Error> {
    let session = open(row, &row["rules"], &row["package"])?;
    let base = Written::of(session.options().rules.clone());
    let changed = Written::parse(&row["changes"], &base.rules)?;
    let lab = Lab::open(&session, &Workload::Tests, &config(std::slice::from_ref(row)))?;
    let whatif = lab.side_by_side(&[base, changed])?;
    let found =
        whatif.comparisons.iter().find(|it| it.name == row["test"] && it.call.to_string() == row["call"]);
    match found.map(|it| (it.runs, &it.rows[..])) {
        Some((runs, [before, after])) => Ok([before.total, after.total]
            .map(|total| if row["meter"] == "bytes" { total.bytes } else { total.counted } / runs)),
        _ => Err(Error::Usage("it was not measured under both rule sets".into())),
    }
}

/// Whether a prediction such as `4`, `at most 10`, `about 8` or `1 fewer` is met.
fn is_met(predicted: &str, before: u64, after: u64) -> bool {
    let figure: u64 =
        predicted.split(' ').find_map(|word| word.parse().ok()).expect("a prediction has a figure");
    match predicted {
        _ if predicted.starts_with("at most") => after <= figure,
        _ if predicted.starts_with("about") => after.abs_diff(figure) as f64 <= ABOUT * figure as f64,
        _ if predicted.ends_with("fewer") => before == after + figure,
        _ => after == figure,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_of_prediction_can_hold_and_fail() {
        for (predicted, holds, fails) in
            [("4", 4, 3), ("at most 10", 10, 11), ("about 10", 12, 7), ("1 fewer", 19, 18)]
        {
            assert!(is_met(predicted, 20, holds) && !is_met(predicted, 20, fails), "{predicted}");
        }
    }
}
