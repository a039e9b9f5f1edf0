//! A suite's checks as JUnit's XML, which CI systems read. It holds no times, so it is the same in every run.

use maud::html;
use zhbox_driver::diff::suite::{Check, Standing};

use super::comparison;
use super::words::printable;

pub fn report(checks: &[Check]) -> String {
    let is_failure = |check: &&Check| matches!(check.standing, Standing::Failed(_));
    let failures = checks.iter().filter(is_failure).count();
    let errors = checks.iter().filter(|check| check.standing.problem().is_some()).count() - failures;
    let markup = html! {
        testsuites {
            testsuite name="zhbox" tests=(checks.len()) failures=(failures) errors=(errors) {
                @for check in checks {
                    testcase classname=(printable(&check.case)) name=(name(check)) {
                        @match check.standing.problem().as_deref().map(printable) {
                            Some(problem) if is_failure(&check) => { failure message=(problem) { (details(check)) } }
                            Some(problem) => { error message=(problem) { (details(check)) } }
                            None => {}
                        }
                    }
                }
            }
        }
    };
    format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}\n", markup.into_string())
}

fn name(check: &Check) -> String {
    printable(&if check.name.is_empty() {
        check.case.clone()
    } else {
        format!("{} [{}]", check.name, check.rules)
    })
}

fn details(check: &Check) -> String {
    let text = check.comparison.as_ref().map(comparison::describe).unwrap_or_default();
    anstream::adapter::strip_str(&text).to_string()
}
