//! Go's verdicts on the standard library: beside go2cs's own census, and where they are not safe for go2cs.

use zhbox_driver::census::Report;
use zhbox_driver::{Call, Error, Options, Session, parse_rules};
use zhbox_vm::Config;

use super::steps::whole_plan;
use super::{markdown_table, note, open};
use crate::table::{self, Row, UNSCORED};

/// The census's verdicts on sites that the plan as it is written would give a slot, and why that is not safe.
const REFUSED: [(&str, &str); 2] = [
    (
        "inlined-away",
        "A local of a literal that Go inlines. Go keeps it in the frame around, so it can outlive the literal's",
    ),
    (
        "shared",
        "Go copies it into a closure, an interface, a type parameter, a method value, `go` or a looped `defer`, where go2cs shares its arrays",
    ),
];

/// Of more sites than this, only the number is shown.
const SITES_SHOWN: usize = 20;

pub(super) struct Sites(Report);

impl Sites {
    pub fn of_std() -> Result<Sites, Error> {
        let linux = Row::from([("goos".to_owned(), "linux".to_owned())]);
        Ok(Sites(open(&linux, &whole_plan(), "std")?.census()?))
    }

    fn refused(&self, (tag, why): (&str, &str)) -> Vec<String> {
        let place = |cells: &Vec<String>| {
            let [package, place, _, verdict, _] = &cells[..] else { return None };
            (verdict == tag)
                .then(|| format!("{package}/{}", place.rsplit_once(':').map_or(&**place, |it| it.0)))
        };
        let places = Vec::from_iter(self.0.sites.rows.iter().filter_map(place));
        let shown =
            if places.len() > SITES_SHOWN { String::new() } else { format!(": {}", places.join(", ")) };
        vec![format!("`{tag}`"), why.to_owned(), format!("{}{}", places.len(), shown.trim_end_matches(": "))]
    }

    pub fn unsafe_section(&self) -> Result<String, Error> {
        Ok(format!(
            "## Where Go's verdict is not safe\n\n\
             The plan gives a slot to all that Go does not move to the heap. These sites must be left out, and `stack-slots` refuses\n\
             them. `zhbox census std --table sites` lists them under the plan's rules. Each may outlive its slot; not all do.\n\n{}\n\
             Where the array is copied by another function than the one that has the slot, no verdict shows it. [The\n\
             checker](stack.md#the-checker) ends such a run, and that page has its results on real code.\n\n{}",
            markdown_table(
                &["Verdict", "The site", "In the standard library"],
                REFUSED.map(|it| self.refused(it))
            ),
            markdown_table(&["The copy", "Under the plan", "Cured by"], hazards()?),
        ))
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

/// Runs each function of `data/stack-hazards.tsv` under the plan, and with its cure.
fn hazards() -> Result<Vec<Vec<String>>, Error> {
    let ends = |function: &str, rules: &str| {
        let options =
            Options { rules: parse_rules(rules)?, dir: crate::in_crate("data/probes"), ..Options::default() };
        let session = Session::open(options, &["./stack".to_owned()], &|_| {})?;
        let calls =
            session.cost_of_functions(&format!("^{function}$"), &Config::default(), &mut |_, _| {})?;
        Ok::<_, Error>(matches!(calls[..], [Call::Billed(_)]))
    };
    let cells = |row: &Row| {
        let outcome = if ends(&row["function"], &whole_plan())? { "Safe" } else { "Uses a released slot" };
        let is_cured =
            row["cure"] != UNSCORED && ends(&row["function"], &format!("{},+{}", whole_plan(), row["cure"]))?;
        let cure = if is_cured { format!("`{}`", row["cure"]) } else { "No rule".to_owned() };
        Ok(vec![row["copy"].clone(), outcome.to_owned(), cure])
    };
    table::read("stack-hazards.tsv").iter().map(cells).collect()
}
