//! The predictions of go2cs's design documents, scored.

use zhbox_driver::{Error, Measured, in_parallel};

use super::run::Run;
use super::{markdown_table, note, subject};
use crate::table::Row;

/// How far from a figure "about" reaches, as a share of it.
const ABOUT: f64 = 0.2;

/// `label` says what each row changes.
pub(super) fn section(rows: &[Row], label: impl Fn(&Row) -> String) -> String {
    let outcomes: Vec<_> = rows.iter().zip(in_parallel(rows, None, measure)).collect();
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
        let meter = row["meter"].split(' ').next().unwrap_or_default();
        let predicted = format!("{meter}: {}", row["predicted"]);
        vec![subject(row), label(row), predicted, figures, verdict.trim_end().to_owned()]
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
    let read = |rules: &str| Run::bill(row, rules).map(|measured| reading(&row["meter"], &measured));
    Ok([read(&row["rules"])?, read(&format!("{},{}", row["rules"], row["changes"]))?])
}

/// A meter is `objects`, `bytes`, or `ratio FUNCTION N`: the bytes within a function, as a multiple of `N`.
fn reading(meter: &str, Measured { bill, runs, .. }: &Measured) -> u64 {
    match Vec::from_iter(meter.split(' '))[..] {
        ["ratio", function, unit] => {
            let within = bill.by_function().into_iter().find(|it| it.function.name == function);
            within.map_or(0, |it| it.inclusive.bytes) / unit.parse::<u64>().expect("the unit is a number")
        }
        ["bytes"] => bill.total().bytes / runs,
        _ => bill.total().counted / runs,
    }
}

/// Whether a prediction such as `4`, `at most 10`, `about 8`, `1 fewer` or just `fewer` is met.
fn is_met(predicted: &str, before: u64, after: u64) -> bool {
    let Some(figure) = predicted.split(' ').find_map(|word| word.parse::<u64>().ok()) else {
        return after < before;
    };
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
            [("4", 4, 3), ("at most 10", 10, 11), ("about 10", 12, 7), ("1 fewer", 19, 18), ("fewer", 19, 20)]
        {
            assert!(is_met(predicted, 20, holds) && !is_met(predicted, 20, fails), "{predicted}");
        }
    }
}
