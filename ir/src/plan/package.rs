//! What the planner keeps for each package: its units, their cached verdicts, and which words they contain.
//!
//! A verdict can depend on any code in the package that mentions a name. The word index finds that code
//! from the text, so that bodies which cannot matter are never parsed.

use std::hash::BuildHasher;
use std::sync::{Arc, Mutex, OnceLock};

use hashbrown::{DefaultHashBuilder, HashMap, HashSet};
use smallvec::SmallVec;
use zhbox_frontend::ast::NodeId;
use zhbox_frontend::{FuncId, PackageId, Program, Span};

use super::addresses::Address;
use super::flow::Use;
use super::stack::{FramePlan, Remarks};
use super::summary::Summary;
use super::{BodyPlan, Subject, Unit};
use crate::rules::Memo;

pub(super) struct PackagePlan<'p> {
    program: &'p Program,
    /// In source order.
    units: Vec<UnitPlan>,
    outline: Arc<Outline>,
    /// The functions of test files that their initialisers can reach.
    pub reached_by_test_initializers: OnceLock<HashSet<FuncId>>,
    /// For the literals asked about so far, whether their static fields are boxed as `any`.
    pub pre_boxed: Mutex<HashMap<&'p str, Arc<Memo<bool>>>>,
    /// What Go's compiler says of its code, and of its tests.
    pub remarks: [OnceLock<Option<Arc<Remarks>>>; 2],
}

/// What no rule changes, and so all planners of a program share.
#[derive(Default)]
struct Outline {
    /// In source order.
    units: OnceLock<Vec<(Span, Unit, SharedSummary)>>,
    /// The units that have a word of each hash.
    words: OnceLock<HashMap<u64, SmallVec<[u32; 4]>>>,
    hasher: DefaultHashBuilder,
}

type SharedSummary = Arc<OnceLock<Box<Summary>>>;

pub(super) struct UnitPlan {
    pub unit: Unit,
    span: Span,
    pub summary: SharedSummary,
    pub body: Memo<BodyPlan>,
    pub defers_in_frame: Memo<HashSet<NodeId>>,
    pub addresses: Memo<Vec<Address>>,
    pub frame: FramePlan,
    /// The uses of the receiver and of each parameter that is a pointer.
    pub flows: Memo<HashMap<Subject, Vec<Use>>>,
}

impl Unit {
    /// The whole declaration of a function, or the expression of an initialiser.
    pub fn span(self, program: &Program) -> Span {
        match self {
            Unit::Func(func) => program.func_decl(func).span,
            Unit::Init(init) => program.init_expr(init).span,
        }
    }

    /// The package that declares it.
    pub fn package(self, program: &Program) -> PackageId {
        program.file_package(self.span(program).file)
    }
}

impl<'p> PackagePlan<'p> {
    pub fn new(program: &'p Program, package: PackageId) -> Self {
        let outline = program.memo::<Outline>(package);
        let units = outline.units.get_or_init(|| {
            let funcs = program.package_funcs(package).iter().map(|&func| Unit::Func(func));
            let inits = program.initializers(package).iter().map(|&init| Unit::Init(init));
            let mut units: Vec<_> =
                funcs.chain(inits).map(|it| (it.span(program), it, Arc::default())).collect();
            units.sort_by_key(|&(span, ..)| span);
            units
        });
        let plan = |(span, unit, summary): &(Span, Unit, SharedSummary)| UnitPlan {
            unit: *unit,
            span: *span,
            summary: summary.clone(),
            body: Memo::default(),
            defers_in_frame: Memo::default(),
            addresses: Memo::default(),
            frame: FramePlan::default(),
            flows: Memo::default(),
        };
        PackagePlan {
            program,
            units: units.iter().map(plan).collect(),
            outline,
            reached_by_test_initializers: OnceLock::new(),
            pre_boxed: Mutex::default(),
            remarks: Default::default(),
        }
    }

    pub fn units(&self) -> impl Iterator<Item = Unit> {
        self.units.iter().map(|plan| plan.unit)
    }

    /// The unit that contains a span.
    pub fn unit_at(&self, span: Span) -> Option<&UnitPlan> {
        let after = self.units.partition_point(|it| (it.span.file, it.span.start) <= (span.file, span.start));
        self.units[..after].last().filter(|plan| plan.span.contains(span))
    }

    /// The units whose source may contain `text` as whole words, in source order. `text` has at least one word.
    /// If one is a number, only functions are found.
    pub fn units_containing(&self, text: &str) -> impl Iterator<Item = Unit> {
        let index = self.outline.words.get_or_init(|| self.index_words());
        let lists = words(text)
            .map(|word| index.get(&self.outline.hasher.hash_one(word)).map_or(&[][..], |units| units));
        let rarest = lists.min_by_key(|units| units.len()).unwrap_or_default();
        let candidates = rarest.iter().map(|&unit| &self.units[unit as usize]);
        let is_word = words(text).next() == Some(text.as_bytes());
        // Searching the text only spares a body its parsing.
        candidates
            .filter(move |plan| {
                is_word || plan.summary.get().is_some() || self.program.text(plan.span).contains(text)
            })
            .map(|plan| plan.unit)
    }

    fn index_words(&self) -> HashMap<u64, SmallVec<[u32; 4]>> {
        let mut index = HashMap::<_, SmallVec<_>>::new();
        for (unit, plan) in (0..).zip(&self.units) {
            // Initialisers are where the tables of numbers are.
            let is_wanted = |word: &&[u8]| matches!(plan.unit, Unit::Func(_)) || !word[0].is_ascii_digit();
            for word in words(self.program.text(plan.span)).filter(is_wanted) {
                let units = index.entry(self.outline.hasher.hash_one(word)).or_default();
                if units.last() != Some(&unit) {
                    units.push(unit);
                }
            }
        }
        index
    }
}

/// The runs of bytes that an identifier could be made of.
fn words(text: &str) -> impl Iterator<Item = &[u8]> {
    let runs =
        text.as_bytes().split(|&byte| byte.is_ascii() && !byte.is_ascii_alphanumeric() && byte != b'_');
    runs.filter(|run| !run.is_empty())
}
