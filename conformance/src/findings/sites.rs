//! Go's verdicts on the standard library: beside go2cs's own census, and where they are not safe for go2cs.

use zhbox_driver::Error;
use zhbox_driver::census::Report;

use super::steps::whole_plan;
use super::{markdown_table, note, open};
use crate::table::{self, Row};

/// The census's verdicts on sites that a rule which only reads Go's remarks would wrongly give a slot.
const UNSAFE: [(&str, &str); 2] = [
    (
        "kept-by-lambda",
        "Go's closure has a copy of the variable. go2cs's lambda holds its box, and outlives the frame",
    ),
    ("moved-elsewhere", "Go moves it to the heap, but says so only where it inlines the code around it"),
];

pub(super) struct Sites(Report);

impl Sites {
    pub fn of_std() -> Result<Sites, Error> {
        let linux = Row::from([("goos".to_owned(), "linux".to_owned())]);
        Ok(Sites(open(&linux, &whole_plan(), "std")?.census()?))
    }

    /// Each as its place, its variable and the reason.
    pub fn unsafe_ones(&self) -> Vec<Vec<String>> {
        let row = |cells: &Vec<String>| {
            let [package, place, _, verdict, source] = &cells[..] else { return None };
            let why = UNSAFE.iter().find(|(tag, _)| tag == verdict)?.1;
            Some(vec![format!("{package}/{place}"), format!("`{source}`"), why.to_owned()])
        };
        self.0.sites.rows.iter().filter_map(row).collect()
    }

    pub fn unsafe_section(&self) -> String {
        format!(
            "## Where Go's verdict is not safe\n\n\
             The plan gives a slot to every addressed local that Go does not move to the heap. In the standard library's own\n\
             code, for Linux, that is wrong here. `stack-slots` refuses these.\n\n{}\n\
             [The checker](stack.md#the-checker) finds the rest by running, and that page has what it has found.\n",
            markdown_table(&["Site", "Variable", "Why"], self.unsafe_ones()),
        )
    }

    pub fn census_section(&self) -> String {
        let figures = || self.0.summary.iter().flat_map(|(_, figures)| figures);
        let cells = |row: &Row| {
            let figure = figures().find(|it| it.0 == row["label"]).map_or(0, |it| it.1).to_string();
            let why = note(row, &figure).unwrap_or_default().to_owned();
            vec![row["label"].clone(), row["upstream"].clone(), figure, why]
        };
        format!(
            "## The census\n\n\
             Sites in the standard library that Go keeps in their function's frame, and what the plan adds, for Linux. go2cs\n\
             read Go 1.26.10, and zhbox reads 1.26.3.\n\n{}",
            markdown_table(
                &["Figure", "go2cs", "zhbox", "Difference"],
                table::read("stack-census.tsv").iter().map(cells)
            ),
        )
    }
}
