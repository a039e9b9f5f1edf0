//! Finds the lines behind a divergence whose causes are known.
//!
//! Its *origins* are the fewest places at which the causes must change for the item to be cured. The runs
//! *part* at the first statement or value that differs between a trace under the rules and one under the cure.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};

use zhbox_frontend::{Program, Span};
use zhbox_ir::Rule;
use zhbox_ir::instruments::{self, Instruments};
use zhbox_ir::plan::Planner;
use zhbox_vm::Event;

use super::subject::{Run, Subject};
use super::{Behaviour, causes};
use crate::error::Places;
use crate::{Error, Place};

/// A trace keeps no more steps than this.
pub(super) const MAX_STEPS: usize = 2_000_000;

/// A place where a cause does its harm.
#[derive(Clone, Debug)]
pub struct Origin {
    pub cause: Rule,
    pub place: Place,
}

/// Where two runs first differ.
#[derive(Clone, Debug)]
pub struct Parting {
    pub place: Place,
    /// The expression's value in Go and as converted. Without them, the runs go different ways from here.
    pub values: Option<[String; 2]>,
}

/// The start of a statement, or the value of an expression.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Step {
    span: Span,
    value: Option<Value>,
}

#[derive(Clone, Debug, PartialEq)]
enum Value {
    Number(i64),
    Boolean(bool),
    Text(Box<str>),
}

impl Step {
    pub fn of(event: &Event) -> Option<Step> {
        let value = match event.kind.as_str() {
            instruments::STATEMENT => None,
            instruments::NUMBER => Some(Value::Number(event.number)),
            instruments::BOOLEAN => Some(Value::Boolean(event.number != 0)),
            instruments::TEXT => Some(Value::Text(event.text.as_str().into())),
            _ => return None,
        };
        Some(Step { span: instruments::decode(&event.name)?, value })
    }
}

impl std::fmt::Display for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Value::Number(number) => write!(f, "{number}"),
            Value::Boolean(value) => write!(f, "{value}"),
            Value::Text(text) => write!(f, "{text:?}"),
        }
    }
}

fn is_source(program: &Program, span: Span) -> bool {
    span.file != Span::NONE.file && !program.file(span.file).is_replacement
}

fn is_users(program: &Program, span: Span) -> bool {
    let package = || program.package(program.file_package(span.file));
    is_source(program, span) && (package().is_root || !package().is_std)
}

struct Tracer<'p>(&'p Program);

impl Instruments for Tracer<'_> {
    fn traces(&self, span: Span) -> bool {
        is_users(self.0, span)
    }
}

type Site = (Span, Rule);

/// Changes the causes in the runtime library, and at the chosen sites of the source.
struct Flipper<'a> {
    program: &'a Program,
    causes: &'a [Rule],
    /// `None` chooses all.
    chosen: Option<BTreeSet<Site>>,
    /// The sites that the lowering has asked about.
    asked: RefCell<BTreeSet<Site>>,
}

impl Instruments for Flipper<'_> {
    fn flips(&self, rule: Rule, span: Span) -> bool {
        if !self.causes.contains(&rule) || !is_source(self.program, span) {
            return self.causes.contains(&rule);
        }
        self.asked.borrow_mut().insert((span, rule));
        self.chosen.as_ref().is_none_or(|chosen| chosen.contains(&(span, rule)))
    }
}

/// Where an item diverges.
#[derive(Default)]
pub(super) struct Location {
    pub origins: Vec<Origin>,
    pub parting: Option<Parting>,
    /// Which of the other items are cured at the same origins.
    pub alike: Vec<usize>,
}

/// The origins and the parting of an item, as far as it shows them when it runs alone. `others` have its causes.
pub(super) fn locate(
    subject: &Subject,
    (item, others): (usize, &[usize]),
    planner: &Planner,
    causes: &[Rule],
    admits: &dyn Fn(usize, &Behaviour) -> bool,
) -> Result<Location, Error> {
    let program: &Program = &subject.runnable.program;
    let observe_all = |planner: &Planner, instruments: &dyn Instruments, items: &[usize]| {
        subject.observe(&Run { instruments: Some(instruments), ..Run::of(planner) }, items)
    };
    let observe = |planner: &Planner, instruments: &dyn Instruments| {
        Ok::<_, Error>(observe_all(planner, instruments, &[item])?.remove(0))
    };
    let is_right = |behaviour: &Behaviour| admits(item, behaviour);
    let wrong = observe(planner, &Tracer(program))?;
    let right = observe(&subject.plan(&causes::toggled(planner.rules(), causes)), &Tracer(program))?;
    if is_right(&wrong) || !is_right(&right) {
        return Ok(Location::default());
    }

    let flipper = |chosen| Flipper { program, causes, chosen, asked: RefCell::default() };
    let everywhere = flipper(None);
    let is_curable = is_right(&observe(planner, &everywhere)?);
    let mut sites: Vec<Site> = everywhere.asked.take().into_iter().collect();
    sites.sort_by_key(|site| !is_users(program, site.0));
    let mut known = HashMap::from([(sites.clone(), is_curable)]);
    let mut cures = |sites: &[Site], _: &[usize]| {
        if !known.contains_key(sites) {
            let behaviour = observe(planner, &flipper(Some(sites.iter().copied().collect())))?;
            known.insert(sites.to_vec(), is_right(&behaviour));
        }
        Ok(vec![known[sites]])
    };
    // Most divergences have one origin, and many show in the statement that holds it.
    let parting = parting(&right.trace, &wrong.trace);
    let is_at_parting = |site: &Site| parting.as_ref().is_some_and(|(span, _)| span.contains(site.0));
    let mut single = None;
    for candidates in [sites.iter().copied().filter(is_at_parting).collect(), sites.clone()] {
        if single.is_none() && is_curable && causes.len() == 1 {
            single = causes::single(item, &candidates, &mut cures)?;
        }
    }
    let mut sites = match single {
        Some(site) => vec![site],
        None => causes::minimal(&[item], &sites, &mut cures)?.remove(&item).unwrap_or_default(),
    };
    let at_origins = observe_all(planner, &flipper(Some(sites.iter().copied().collect())), others)?;
    let alike =
        others.iter().zip(at_origins).filter(|(other, it)| admits(**other, it)).map(|it| *it.0).collect();
    // Of places that lie one inside another, the outermost says it all.
    let all = sites.clone();
    sites.retain(|site| {
        !all.iter().any(|outer| outer != site && outer.1 == site.1 && outer.0.contains(site.0))
    });

    let mut places = Places::new(program);
    let origins = sites.into_iter().map(|(span, cause)| Origin { cause, place: places.of(span) }).collect();
    let parting = parting.map(|(span, values)| Parting { place: places.of(span), values });
    Ok(Location { origins, parting, alike })
}

/// Within a statement the two may evaluate in different orders, so values are matched by their place.
fn parting(right: &[Step], wrong: &[Step]) -> Option<(Span, Option<[String; 2]>)> {
    let is_cut = right.len().max(wrong.len()) >= MAX_STEPS;
    let [mut right, mut wrong] = [right, wrong].map(|steps| steps.chunk_by(|_, next| next.value.is_some()));
    let mut last = None;
    loop {
        let (right, wrong) = match (right.next(), wrong.next()) {
            (Some(right), Some(wrong)) if right[0].span == wrong[0].span => (right, wrong),
            (None, None) => return last.filter(|_| !is_cut).map(|span| (span, None)),
            (None, _) | (_, None) if is_cut => return None,
            _ => return last.map(|span| (span, None)),
        };
        let mut expected: HashMap<Span, Vec<&Value>> = HashMap::new();
        for step in right.iter().rev() {
            expected.entry(step.span).or_default().extend(&step.value);
        }
        for (span, value) in wrong.iter().filter_map(|step| Some((step.span, step.value.as_ref()?))) {
            if let Some(expected) = expected.get_mut(&span).and_then(Vec::pop).filter(|&it| it != value) {
                return Some((span, Some([expected, value].map(Value::to_string))));
            }
        }
        last = Some(right[0].span);
    }
}
