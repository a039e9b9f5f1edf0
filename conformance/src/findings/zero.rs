//! What the tests of `data/want-zero.tsv` need to reach zero, as `zhbox rank` finds it.

use std::path::Path;

use zhbox_driver::Error;
use zhbox_driver::lab::{Blocker, Lab, Target, Workload};

use super::{config, markdown_table, open, subject};
use crate::table::Row;

const CAUSES_SHOWN: usize = 6;

pub(super) fn section(rows: &[Row]) -> Result<String, Error> {
    Ok(format!("## What it takes to reach zero\n{}", rows.iter().map(part).collect::<Result<String, _>>()?))
}

fn part(row: &Row) -> Result<String, Error> {
    let session = open(row, &row["rules"], &row["package"])?;
    let lab = Lab::open(&session, &Workload::Tests, &config(std::slice::from_ref(row)))?;
    let heading = format!("\n### {}\n\n", subject(row));
    let Ok(ranking) = lab.rank(&session.options().rules, Some(Target::Objects(0)))? else {
        return Ok(format!("{heading}It does not run to its end under `{}`.\n", row["rules"]));
    };
    let (runs, reach) = (ranking.runs, ranking.reach.expect("there is a target"));
    let words = |cost: zhbox_costmodel::Cost| {
        format!("{} objects and {} bytes", cost.counted / runs, cost.bytes / runs)
    };
    let changes: Vec<_> = reach.changes.iter().map(|change| format!("`{change}`")).collect();
    let start = format!("{heading}Under `{}` it costs {}.", row["rules"], words(ranking.total));
    if reach.is_reached {
        return Ok(format!("{start} These changes bring it to zero: {}.\n", changes.join(", ")));
    }
    let cells = |it: &Blocker| {
        let file = Path::new(&*it.location.file).file_name().unwrap_or_default().display();
        let figures = [it.cost.counted, it.cost.bytes].map(|total| (total / runs).to_string());
        figures.into_iter().chain([format!("{file}:{}", it.location.line), it.reason.clone()]).collect()
    };
    Ok(format!(
        "{start} No set of rules brings it to zero. The least is {}, with {}. The dearest of {} causes that remain:\n\n{}",
        words(reach.total),
        changes.join(", "),
        reach.remains.len(),
        markdown_table(
            &["Objects", "Bytes", "Line", "Cause"],
            reach.remains.iter().take(CAUSES_SHOWN).map(cells)
        ),
    ))
}
