//! What Go does at each site of some source, and its own words for why.

use zhbox_frontend::{Position, Program, Span};
use zhbox_ir::Rule;
use zhbox_ir::plan::{Fate, Planner, Remarks, StackSite};

use crate::Session;

/// One place where go2cs allocates, as Go judges it.
#[derive(Debug)]
pub struct Judged {
    pub position: Position,
    /// The first line of its source.
    pub source: String,
    pub site: StackSite,
    /// The compiler's lines on how it escapes.
    pub reasons: Vec<String>,
}

impl Session {
    /// Go's verdicts on the sites within `extent`, under `stack-slots`.
    pub fn escape_verdicts(&self, program: &Program, planner: &Planner, extent: Span) -> Vec<Judged> {
        let sites =
            if planner.rules().has(Rule::StackSlots) { planner.stack_sites_in(extent) } else { Vec::new() };
        let asked = sites
            .iter()
            .any(|site| site.fate == Fate::Escapes)
            .then(|| self.escapes.asker.reasons(program, extent.file));
        let lines = asked
            .transpose()
            .inspect_err(|why| (self.options().notes)(why))
            .ok()
            .flatten()
            .unwrap_or_default();
        let file = program.file(extent.file).path.file_name().and_then(|name| name.to_str());
        let judged = |site: StackSite| {
            let place = program.line_column(site.anchor);
            let remarks = lines.iter().filter_map(|line| Remarks::split(line));
            let here = remarks
                .filter(|&(name, at, _)| site.fate == Fate::Escapes && Some(name) == file && at == place);
            Judged {
                position: program.position(site.span),
                source: program.text(site.span).lines().next().unwrap_or_default().to_owned(),
                site,
                // The steps of a flow are indented under the verdict.
                reasons: here
                    .filter_map(|(.., message)| message.strip_prefix("  "))
                    .map(str::to_owned)
                    .collect(),
            }
        };
        sites.into_iter().map(judged).collect()
    }
}
