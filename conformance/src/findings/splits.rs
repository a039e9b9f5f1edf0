//! The splits by site that go2cs's plan calls for before anything is built, from `data/stack-splits.tsv`.

use std::path::Path;

use zhbox_costmodel::Cost;
use zhbox_costmodel::bill::Charge;
use zhbox_driver::{Measured, in_parallel};

use super::run::Run;
use super::steps::{RELEASE, whole_plan};
use super::{markdown_table, note, subject};
use crate::table::{self, Row};

const PARTS_SHOWN: usize = 6;

pub(super) fn section(rows: &[Row]) -> String {
    let parts: String = in_parallel(rows, None, split).concat();
    format!(
        "## The splits that the plan needs\n\n\
         Each cell has objects and bytes for one run under `{RELEASE}`. The last column is for Linux, after all five steps.\n\
         `≥` marks bytes of which the CLR decides some.\n{parts}"
    )
}

fn split(row: &Row) -> String {
    let on_windows = table::with(row, &[("goos", "windows")]);
    let bills = [Run::bill(row, RELEASE), Run::bill(&on_windows, RELEASE), Run::bill(row, &whole_plan())];
    let faults =
        bills.iter().filter_map(|bill| Some(format!("\nA column is empty: {}.\n", bill.as_ref().err()?)));
    let faults: String = faults.collect();
    let bills = bills.map(Result::ok);
    let part_of = |Charge { site, .. }: &Charge| match &*row["by"] {
        "operation" => format!("`{}`", site.operation),
        _ => {
            let file = Path::new(&*site.location.file).file_name().unwrap_or_default().display();
            format!("{file}:{} `{}`", site.location.line, site.operation)
        }
    };
    let mut parts: Vec<String> = Vec::new();
    for (part, _) in
        bills.iter().flatten().flat_map(|it| it.bill.group_by(part_of)).filter(|it| it.1.cost != Cost::ZERO)
    {
        parts.extend((!parts.contains(&part)).then_some(part));
    }
    let others = parts.split_off(PARTS_SHOWN.min(parts.len()));
    let line = |name: String, is_in: &dyn Fn(&String) -> bool| {
        let cell = |Measured { bill, runs, .. }: &Measured| {
            let charges = || bill.charges.iter().filter(|charge| is_in(&part_of(charge)));
            let Cost { counted, bytes } = charges().map(|charge| charge.tally.cost).sum();
            let bound =
                if charges().any(|it| it.site.kind == zhbox_costmodel::Kind::Opaque) { "≥ " } else { "" };
            format!("{}, {bound}{} B", counted / runs, bytes / runs)
        };
        std::iter::once(name)
            .chain(bills.iter().map(|it| it.as_ref().map_or(table::UNSCORED.to_owned(), cell)))
            .collect()
    };
    let shown = parts.iter().map(|part| line(part.clone(), &|it| it == part));
    let rest =
        (!others.is_empty()).then(|| line(format!("{} others", others.len()), &|it| others.contains(it)));
    let rows = shown.chain(rest).chain([line("All".to_owned(), &|_| true)]);
    let objects = bills[0].as_ref().map(|it| (it.bill.total().counted / it.runs).to_string());
    let remark = objects.and_then(|it| note(row, &it)).map_or(String::new(), |note| format!("\n{note}\n"));
    let case = if row["case"] == table::UNSCORED { String::new() } else { format!(", {}", row["case"]) };
    format!(
        "\n{}{case}:\n\n{}{remark}{faults}",
        subject(row),
        markdown_table(&["Site", "Linux", "Windows", "After the plan"], rows)
    )
}
