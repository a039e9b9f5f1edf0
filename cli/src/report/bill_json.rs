//! Bills as JSON.

use serde::Serialize;
use serde_json::json;
use zhbox_costmodel::bill::{Site, Tally};
use zhbox_driver::compare::Setting;
use zhbox_driver::{Call, Link, Measured};

use super::bill::costly_functions;

/// One site of a bill, as JSON shows it.
#[derive(Serialize)]
pub struct SiteRecord<'b> {
    #[serde(flatten)]
    site: &'b Site,
    #[serde(flatten)]
    tally: Tally,
    chain: &'b [Link],
}

/// The sites of a bill, the dearest first.
pub fn site_records(measured: &Measured) -> Vec<SiteRecord<'_>> {
    let sites = measured.bill.by_site().into_iter();
    sites.map(|(site, tally)| SiteRecord { site, tally, chain: measured.chain(site) }).collect()
}

/// What `cost` prints for one call.
pub fn call_record(call: &Call, setting: &Setting) -> serde_json::Value {
    match call {
        Call::Billed(measured @ Measured { package, name, result, bill, .. }) => json!({
            "package": package,
            "func": name,
            "result": result,
            "counted": bill.total().counted,
            "bytes": bill.total().bytes,
            "lower_bound": bill.is_lower_bound(),
            "jit_saved": bill.jit_saved,
            "doubts": bill.doubts,
            "operations": bill.by_operation(),
            "sites": site_records(measured),
            "causes": measured.by_root_cause(),
            "functions": costly_functions(bill),
            "rules": setting.rules,
            "go_version": setting.go,
        }),
        Call::Unfinished { package, name, outcome, doubts } => {
            json!({ "package": package, "func": name, "result": call.result(), "error": outcome.stop.to_string(), "doubts": doubts })
        }
    }
}
