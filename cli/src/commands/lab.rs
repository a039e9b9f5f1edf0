//! `zhbox whatif` and `zhbox rank`: one workload under many rule sets.

use zhbox_driver::lab::{Lab, LeftOut, Unpriced, Variant};
use zhbox_driver::toolchain::Release;
use zhbox_driver::{Error, Session, Written};
use zhbox_ir::{Preset, RuleSet};

use crate::args::{BuildFlags, LabFlags, RankArgs, WhatifArgs};
use crate::report::lab::{self, Report, json};
use crate::report::source::Sources;
use crate::report::{self, guest, page, problems, progress};
use crate::status::{Outcome, Status};

pub fn whatif(args: &WhatifArgs) -> Outcome {
    let flags = &args.lab;
    let sets = rule_sets(&flags.build.rules)?;
    let build = BuildFlags { rules: vec![sets[0].text.clone()], ..flags.build.clone() };
    let session = super::open(&build, Preset::August2026, &flags.workload.targets)?;
    let has_other_go = |set: &&Written| Release::of_preset(set.rules.preset()) != session.toolchain().release;
    if let Some(set) =
        sets[1..].iter().find(has_other_go).filter(|_| build.go.is_none() && build.goroot.is_none())
    {
        let (version, preset) = (session.toolchain().version, set.rules.preset().name());
        report::note(format_args!(
            "every bill is for Go {version}, that of {preset} too; --go chooses another"
        ));
    }
    let whatif =
        in_lab(&session, flags, |lab| if args.ladder { lab.ladder(&sets) } else { lab.side_by_side(&sets) })?;
    if flags.build.json {
        json::print_whatif(&whatif)?;
    }
    show(&lab::whatif::report(&whatif, flags.top, &mut Sources::new(&session)), "What if", &session, flags)?;
    name_left_out(&whatif.left_out, flags)?;
    let mut rows = whatif.comparisons.iter().flat_map(|comparison| &comparison.rows);
    let mut status =
        if rows.any(|row| row.difference.changes_behaviour) { Status::Finding } else { Status::Fine };
    // Neighbours often fail alike, as the rest of a ladder does after its first bad step.
    let fault = |variant: &Variant| variant.unpriced.as_ref().map(lab::why_unpriced);
    for alike in whatif.variants.chunk_by(|one, next| fault(one) == fault(next)) {
        if let Some(unpriced) = &alike[0].unpriced {
            let labels: Vec<&str> = alike.iter().map(|variant| &*variant.label).collect();
            status = status.max(explain(&labels.join("; "), unpriced, flags)?);
        }
    }
    Ok(status)
}

pub fn rank(args: &RankArgs) -> Outcome {
    let flags = &args.lab;
    let session = super::open(&flags.build, Preset::August2026, &flags.workload.targets)?;
    let (base, target) = (&session.options().rules, (!args.no_target).then_some(args.target));
    let rank = |lab: &mut Lab| {
        lab.is_exhaustive = args.exhaustive;
        lab.rank(base, target)
    };
    let ranking = match in_lab(&session, flags, rank)? {
        Ok(ranking) => ranking,
        Err(unpriced) => {
            if flags.build.json {
                json::print_unpriced(base, &unpriced)?;
            }
            return explain(&base.to_string(), &unpriced, flags);
        }
    };
    if flags.build.json {
        json::print_ranking(base, &ranking)?;
    }
    let report = lab::rank::report(base, &ranking, flags.top, &Sources::new(&session));
    show(&report, "What each rule saves", &session, flags)?;
    name_left_out(&ranking.left_out, flags)
}

fn name_left_out(packages: &[LeftOut], flags: &LabFlags) -> Outcome {
    for left_out in packages {
        report::note(format_args!("{} is left out: {}", left_out.package, left_out.reason));
        if flags.build.json {
            json::print_left_out(left_out)?;
        }
    }
    Ok(Status::Fine)
}

/// The rule sets to compare, of which there are at least two. The first is the base.
fn rule_sets(texts: &[String]) -> Result<Vec<Written>, Error> {
    let is_relative = |text: &String| text.starts_with(['+', '-']);
    let mut sets =
        Vec::from_iter(texts.first().is_none_or(is_relative).then(|| Written::of(RuleSet::default())));
    for text in texts {
        sets.push(Written::parse(text, &sets.first().map(|base| base.rules.clone()).unwrap_or_default())?);
    }
    if let [only] = &sets[..] {
        let mut bases = [RuleSet::new(only.rules.preset()), RuleSet::default()].into_iter();
        let nothing =
            || Error::Usage(format!("there is nothing to compare {} with; give --rules twice", only.text));
        sets.insert(0, Written::of(bases.find(|base| *base != only.rules).ok_or_else(nothing)?));
    }
    Ok(sets)
}

fn in_lab<R>(
    session: &Session,
    flags: &LabFlags,
    work: impl FnOnce(&mut Lab) -> Result<R, Error>,
) -> Result<R, Error> {
    let (outputs, arguments) = ([("--html", &flags.html)], flags.workload.to_arguments());
    report::check_files(&outputs, &flags.build.rules, &arguments, || session.embedded_files())?;
    let workload = flags.workload.workload(session)?;
    let spinner = progress::spinner("billing");
    let progress = |rules: &RuleSet| spinner.set_message(rules.to_string());
    let config = super::machine(&flags.machine, flags.workload.to_arguments());
    let mut lab = Lab::open(session, &workload, &config)?;
    (lab.jobs, lab.progress) = (flags.jobs, &progress);
    work(&mut lab)
}

fn show(report: &Report, title: &str, session: &Session, flags: &LabFlags) -> Outcome {
    if let Some(path) = &flags.html {
        report::write_file(path, page::document(title, session, report.markup()))?;
    }
    if !flags.build.json {
        report.print()?;
    }
    Ok(Status::Fine)
}

/// Says on standard error why a rule set has no price.
fn explain(label: &str, unpriced: &Unpriced, flags: &LabFlags) -> Outcome {
    Ok(match unpriced {
        Unpriced::Refused(found) => {
            report::error(format_args!("no price for {label}: {}", lab::why_unpriced(unpriced)));
            problems::print(&found[..found.len().min(if flags.build.json { 0 } else { flags.top })], false)?;
            Status::Finding
        }
        Unpriced::Stopped(outcome) => {
            report::error(format_args!("no price for {label}: {}", guest::explanation(outcome)));
            guest::status_of_stop(&outcome.stop)
        }
    })
}
