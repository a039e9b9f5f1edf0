//! `zhbox whatif` and `zhbox rank`: one workload under many rule sets.

use zhbox_driver::lab::{Lab, LeftOut, Unpriced, Variant};
use zhbox_driver::toolchain::Release;
use zhbox_driver::{Error, Session, Written};
use zhbox_ir::RuleSet;

use crate::args::{BuildFlags, LabFlags, RankArgs, WhatifArgs};
use crate::report::lab::{self, Report, json};
use crate::report::source::Sources;
use crate::report::{self, guest, page, problems, progress};
use crate::status::{Outcome, Status};

pub fn whatif(args: &WhatifArgs) -> Outcome {
    let flags = &args.lab;
    let (texts, default) = (
        &flags.batch.build.rules,
        super::default_options(&flags.batch.build, &flags.workload.targets)?.rules,
    );
    let sets = rule_sets(texts, default)?;
    // A preset that the user has named keeps its own Go, even if it is the default.
    let is_named = |preset| {
        let own = &sets[sets.len() - texts.len()..];
        own.iter().any(|set| !Written::is_relative(&set.text) && set.rules.preset() == preset)
    };
    let rules = Vec::from_iter(is_named(sets[0].rules.preset()).then(|| sets[0].text.clone()));
    let build = BuildFlags { rules, ..flags.batch.build.clone() };
    let session = super::open(&build, &flags.workload.targets)?;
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
    if flags.batch.build.json {
        json::print_whatif(&whatif)?;
    }
    show(&lab::whatif::report(&whatif, flags.top, &mut Sources::new(&session)), "What if", &session, flags)?;
    if !flags.batch.build.json {
        report::basis::print(sets.iter().map(|set| &set.rules))?;
    }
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
    let session = super::open(&flags.batch.build, &flags.workload.targets)?;
    let (base, target) = (&session.options().rules, (!args.no_target).then_some(args.target));
    let rank = |lab: &mut Lab| {
        lab.is_exhaustive = args.exhaustive;
        lab.rank(base, target)
    };
    let ranking = match in_lab(&session, flags, rank)? {
        Ok(ranking) => ranking,
        Err(unpriced) => {
            if flags.batch.build.json {
                json::print_unpriced(base, &unpriced)?;
            }
            return explain(&base.to_string(), &unpriced, flags);
        }
    };
    if flags.batch.build.json {
        json::print_ranking(base, &ranking)?;
    }
    let report = lab::rank::report(base, &ranking, flags.top, &Sources::new(&session));
    show(&report, "What each rule saves", &session, flags)?;
    if !flags.batch.build.json {
        report::basis::print([base])?;
    }
    name_left_out(&ranking.left_out, flags)
}

fn name_left_out(packages: &[LeftOut], flags: &LabFlags) -> Outcome {
    for left_out in packages {
        report::note(format_args!("{} is left out: {}", left_out.package, left_out.reason));
        if flags.batch.build.json {
            json::print_left_out(left_out)?;
        }
    }
    Ok(Status::Fine)
}

/// The rule sets to compare, of which there are at least two. The first is the base.
fn rule_sets(texts: &[String], default: RuleSet) -> Result<Vec<Written>, Error> {
    let is_relative = |text: &String| Written::is_relative(text);
    let mut sets =
        Vec::from_iter(texts.first().is_none_or(is_relative).then(|| Written::of(default.clone())));
    for text in texts {
        sets.push(Written::parse(text, sets.first().map_or(&default, |base| &base.rules))?);
    }
    if let [only] = &sets[..] {
        let mut bases = [RuleSet::new(only.rules.preset()), default].into_iter();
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
    report::check_files(&outputs, &flags.batch.build.rules, &arguments, || session.embedded_files())?;
    let workload = flags.workload.workload(session)?;
    let spinner = progress::spinner("billing");
    let progress = |rules: &RuleSet| spinner.set_message(rules.to_string());
    let config = super::machine(&flags.batch.machine, flags.workload.to_arguments());
    let mut lab = Lab::open(session, &workload, &config)?;
    (lab.jobs, lab.progress) = (flags.batch.jobs, &progress);
    work(&mut lab)
}

fn show(report: &Report, title: &str, session: &Session, flags: &LabFlags) -> Outcome {
    if let Some(path) = &flags.html {
        report::write_file(path, page::document(title, session, report.markup()))?;
    }
    if !flags.batch.build.json {
        report.print()?;
    }
    Ok(Status::Fine)
}

/// Says on standard error why a rule set has no price.
fn explain(label: &str, unpriced: &Unpriced, flags: &LabFlags) -> Outcome {
    Ok(match unpriced {
        Unpriced::Refused(found) => {
            report::error(format_args!("no price for {label}: {}", lab::why_unpriced(unpriced)));
            problems::print(
                &found[..found.len().min(if flags.batch.build.json { 0 } else { flags.top })],
                false,
            )?;
            Status::Finding
        }
        Unpriced::Stopped(end) => {
            let why = if end.message.is_some() { end.to_string() } else { guest::explanation(&end.outcome) };
            report::error(format_args!("no price for {label}: {why}"));
            guest::status_of_stop(&end.outcome.stop)
        }
    })
}
