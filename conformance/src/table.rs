//! Reads the tables in `data/`, and compares a bill with one of their rows.

use std::collections::BTreeMap;
use std::fs;

/// What a table says where nothing is scored.
pub const UNSCORED: &str = "-";

/// One row, by the names of its columns.
pub type Row = BTreeMap<String, String>;

/// The rows of the tab-separated file `data/NAME`.
pub fn read(name: &str) -> Vec<Row> {
    let text =
        fs::read_to_string(crate::in_crate("data").join(name)).expect("the table is part of the crate");
    let mut lines = text.lines().map(|line| line.split('\t').map(str::to_owned));
    let columns: Vec<String> = lines.next().into_iter().flatten().collect();
    lines.map(|cells| columns.iter().cloned().zip(cells).collect()).collect()
}

/// The rows of each pair of a package and rules, which one run serves.
pub fn by_run(rows: Vec<Row>) -> Vec<Vec<Row>> {
    let mut runs: BTreeMap<_, Vec<Row>> = BTreeMap::new();
    for row in rows {
        runs.entry((row["package"].clone(), row["rules"].clone())).or_default().push(row);
    }
    runs.into_values().collect()
}

/// A copy of `row` in which these columns have other values.
pub fn with(row: &Row, changes: &[(&str, &str)]) -> Row {
    row.clone()
        .into_iter()
        .chain(changes.iter().map(|&(column, value)| (column.into(), value.into())))
        .collect()
}

/// Names each of the `found` values that its column of `row` contradicts.
pub fn compare(row: &Row, found: &[(&str, Option<String>)]) -> Result<(), String> {
    let wrong = found.iter().filter(|(column, value)| {
        row[*column] != UNSCORED && !value.as_ref().is_some_and(|value| agrees(&row[*column], value))
    });
    let faults = wrong.map(|(column, value)| {
        format!("{column} {}, want {}", value.as_deref().unwrap_or("none"), row[*column])
    });
    let faults: Vec<String> = faults.collect();
    if faults.is_empty() { Ok(()) } else { Err(faults.join("; ")) }
}

/// A cell is a value, several between `|`, or a bound such as `<98`.
fn agrees(cell: &str, value: &str) -> bool {
    let below = || Some(value.parse::<u64>().ok()? < cell.strip_prefix('<')?.parse().ok()?);
    cell.split('|').any(|wanted| wanted == value) || below() == Some(true)
}
