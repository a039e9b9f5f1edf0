//! Shows how measurements stand against a budget.

use std::io::{self, Write};
use std::path::Path;

use serde_json::json;
use zhbox_driver::Measured;
use zhbox_driver::budget::{Growth, Standing};

use super::bill::per_run;
use super::print_json;
use super::source::Sources;
use super::style::BAD;
use super::table::Table;
use super::words::{counted, printable};

/// Says what is wrong with `standing`, if anything is.
pub fn print(measured: &Measured, standing: &Standing, top: usize, sources: &Sources) -> io::Result<()> {
    let name = printable(&format!("{} {}", measured.package, measured.title()));
    let mut out = anstream::stdout().lock();
    match standing {
        Standing::Within => Ok(()),
        Standing::Unrecorded => writeln!(out, "\n{BAD}no budget:{BAD:#} {name}; record it with --update"),
        Standing::Exceeded { allowed, grown } => {
            let [objects, bytes] = per_run(measured.bill.total(), measured.runs);
            let [most_objects, most_bytes] = per_run(*allowed, measured.runs);
            writeln!(out, "\n{BAD}over budget:{BAD:#} {name}")?;
            writeln!(
                out,
                "  objects per run: {objects}, allowed {most_objects}; bytes: {bytes}, allowed {most_bytes}\n"
            )?;
            let mut table =
                Table::new(&["objects before", "now", "bytes before", "now"], &["line", "site that grew"]);
            for Growth { site, location, before, after } in grown.iter().take(top.max(1)) {
                let ([old_objects, old_bytes], [objects, bytes]) =
                    (per_run(*before, measured.runs), per_run(*after, measured.runs));
                table.row([old_objects, objects, old_bytes, bytes, sources.place(location), site.clone()]);
            }
            write!(out, "{table}")
        }
    }
}

/// The same as one line of JSON.
pub fn print_as_json(measured: &Measured, standing: &Standing) -> io::Result<()> {
    let (verdict, allowed, grown) = match standing {
        Standing::Within => return Ok(()),
        Standing::Unrecorded => ("unrecorded", None, &[][..]),
        Standing::Exceeded { allowed, grown } => ("exceeded", Some(allowed), &grown[..]),
    };
    print_json(&json!({
        "budget": verdict,
        "package": measured.package,
        "name": measured.title(),
        "runs": measured.runs,
        "allowed": allowed,
        "measured": measured.bill.total(),
        "grown": grown,
    }))
}

/// Names the ceilings that no measurement was held to, since a test that has gone holds nothing.
pub fn note_unmeasured(names: &[String], path: &Path) {
    let Some(first) = names.first() else { return };
    let others =
        if names.len() > 1 { format!(" and {}", counted(names.len() - 1, "other")) } else { String::new() };
    super::note(format_args!(
        "this run did not measure {}{others}; delete from {} any that are gone",
        printable(first),
        path.display()
    ));
}
