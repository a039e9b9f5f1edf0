//! `zhbox fuzz`: `diff` on generated programs.

use std::fs;
use std::io::{self, Write};

use serde_json::json;
use zhbox_driver::diff::Verdict;
use zhbox_driver::fuzz::{Finding, Fuzzer, Kind, Progress, Report};
use zhbox_driver::parse_rules;
use zhbox_ir::RuleSet;

use crate::args::FuzzArgs;
use crate::report::style::TITLE;
use crate::report::words::{counted, grouped};
use crate::report::{basis, comparison, print_json, progress, unwritable, write_file};
use crate::status::{Outcome, Status};

pub fn run(args: &FuzzArgs) -> Outcome {
    let options = super::options(&args.batch.build, &[])?;
    options.toolchain(None, &progress::fetch_bar())?;
    let preset = Some(RuleSet::new(options.rules.preset())).filter(|preset| *preset != options.rules);
    let baseline = args.baseline.as_deref().map(parse_rules).transpose()?.or(preset);
    args.out.iter().try_for_each(|out| fs::create_dir_all(out).map_err(|error| unwritable(out, error)))?;
    let bar = progress::bar(args.count.get(), "programs");
    let fuzzer = Fuzzer {
        options: &options,
        config: &super::machine(&args.batch.machine, Vec::new()),
        baseline: baseline.as_ref(),
        count: args.count.get(),
        checks_go: args.check_go,
        jobs: args.batch.jobs,
        progress: &|progress| match progress {
            Progress::Checked(more) => bar.inc(more),
            Progress::Shrinking(count) => bar.set_message(format!("shrinking {}", counted(count, "finding"))),
        },
    };
    let report = fuzzer.run();
    bar.finish_and_clear();
    let report = report?;
    for (out, finding) in args.out.iter().flat_map(|out| report.findings.iter().map(move |it| (out, it))) {
        write_file(&out.join(format!("{}.go", finding.name())), &finding.source)?;
    }
    match args.batch.build.json {
        true => report.findings.iter().try_for_each(|finding| print_json(&record(finding)))?,
        false => print(&report, &fuzzer)?,
    }
    Ok(report.findings.iter().map(|it| super::diff::status_of(it.verdict())).max().unwrap_or(Status::Fine))
}

fn record(finding: &Finding) -> serde_json::Value {
    let causes: Vec<_> = finding.kind.causes().iter().map(|cause| cause.name()).collect();
    let code = if let Kind::Refused(code) = &finding.kind { Some(code) } else { None };
    json!({
        "name": finding.name(),
        "verdict": if code.is_some() { "refused" } else { finding.verdict().name() },
        "causes": causes,
        "code": code,
        "go": finding.go.result,
        "emitted": finding.emitted.result,
        "output": comparison::output_record(&finding.go, &finding.emitted),
        "program": finding.source,
    })
}

fn print(report: &Report, fuzzer: &Fuzzer) -> io::Result<()> {
    let mut out = anstream::stdout();
    for finding in &report.findings {
        let (name, verdict) = (finding.name(), finding.verdict());
        match &finding.kind {
            Kind::Refused(_) => {
                writeln!(out, "{TITLE}{name}{TITLE:#}: the converted code would not compile")?
            }
            _ => {
                writeln!(out, "{} {TITLE}{name}{TITLE:#}", comparison::badge(verdict))?;
                write!(out, "{}", comparison::contrast(&finding.go, &finding.emitted, verdict))?;
            }
        }
        writeln!(
            out,
            "\n{}",
            finding.source.lines().map(|line| format!("    {line}\n")).collect::<String>()
        )?;
    }
    let (programs, rules) = (counted(grouped(fuzzer.count), "program"), &fuzzer.options.rules);
    write!(out, "{programs} under {rules}: {} differ from Go", grouped(report.differing))?;
    if let Some(baseline) = fuzzer.baseline {
        write!(out, ", {} of them in a way that is new since {baseline}", grouped(report.new))?;
    }
    writeln!(out, "; {}", counted(report.findings.len(), "finding"))?;
    let is_sound = report.findings.iter().all(|finding| finding.verdict() != Verdict::Fault);
    if fuzzer.checks_go && is_sound {
        writeln!(out, "The `go` preset agrees with real Go on all of them")?;
    }
    basis::print([rules].into_iter().chain(fuzzer.baseline))
}
