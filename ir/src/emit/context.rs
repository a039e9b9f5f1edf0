//! What an operation works with: the lowering that asks for it, the rules, and the means to charge.

use std::cell::Cell;

use hashbrown::HashSet;
use zhbox_frontend::ast::{Expr, NodeId};
use zhbox_frontend::{ObjectId, Span, TypeId, Value};

use super::replacements::HAND_WRITTEN;
use super::stack::{Stack, slots};
use super::verdicts::Verdicts;
use super::{Emission, assumptions, jit};
use crate::Rule;
use crate::build::{Storage, Syntax, Values, Word, boolean};
use crate::mir::{
    Amount, Callee, Dynamic, Local, Object, Op, Operand, Operation, Place, Root, Site, SiteData,
};
use crate::plan::BodyPlan;
use crate::symbols::{Flag, Hidden};

/// What operations ask of the lowering: the meaning, in Go, of their operands.
pub(crate) trait Lowering<'p>: Syntax<'p> {
    fn emission(&self) -> &Emission<'p>;
    fn emission_mut(&mut self) -> &mut Emission<'p>;
    fn emitted(&self) -> &Frame<'p>;
    fn emitted_mut(&mut self) -> &mut Frame<'p>;

    /// The value of an expression that has exactly one.
    fn operand(&mut self, expr: &'p Expr) -> Operand;
    /// The same as the type that it is assigned to, sharing any arrays with its source.
    fn converted(&mut self, expr: &'p Expr, ty: TypeId) -> Operand;
    /// The same, as a copy of its own.
    fn owned(&mut self, expr: &'p Expr, ty: TypeId) -> Operand;
    /// An index, a bound or a size, widened to 64 bits.
    fn index(&mut self, expr: &'p Expr) -> Operand;
    fn constant(&mut self, value: &Value, ty: TypeId) -> Operand;
    fn convert_number(&mut self, value: Operand, ty: TypeId) -> Operand;
    /// `x.(T)` with its second value.
    fn try_assert(&mut self, value: Operand, ty: TypeId) -> Values;
    /// Gives a composite literal its value, in storage that holds zeros.
    fn build_literal(&mut self, place: Place, literal: &'p Expr, written: TypeId);
    /// A function that tracebacks leave out. `build` gets its own view of the operands.
    fn wrapper(
        &mut self,
        ty: TypeId,
        operands: Vec<Operand>,
        build: impl FnOnce(&mut Self, Vec<Operand>),
    ) -> Operand;
    /// Gives the function the parameters and results of a func type, and returns the parameters.
    fn take_signature(&mut self, ty: TypeId) -> Vec<Operand>;

    /// Where an expression's value is. One that is not addressable is put in a temporary.
    fn place(&mut self, expr: &'p Expr) -> Place;
    /// The same for one that is about to be assigned to, or to have its address taken.
    fn writable_place(&mut self, expr: &'p Expr) -> Place;
    /// The operand of a selector, an index or a slice expression, behind its pointer if it is one.
    fn indexable(&mut self, expr: &'p Expr) -> Place;
    /// An element of an array, a slice or a string.
    fn element(&mut self, container: Place, index: Operand) -> Place;

    fn var_place(&mut self, var: ObjectId) -> Place;
    /// A global has none.
    fn storage(&self, var: ObjectId) -> Option<Storage>;
    /// Whether Go takes the variable's address, in so many words or not.
    fn is_addressed(&self, var: ObjectId) -> bool;
    /// The variable that a composite literal is assigned to, if it is.
    fn holder_of(&self, literal: NodeId) -> Option<ObjectId>;
}

/// What emission keeps for the function in hand.
pub(crate) struct Frame<'p> {
    /// Present if the function follows go2cs's emission.
    pub(super) plan: Option<&'p BodyPlan>,
    /// Whether what is emitted now is what the C# does here and now, so that a bill sees it.
    pub(super) is_metered: bool,
    /// The operation that is charged.
    pub(super) operation: &'static Operation,
    /// For each display class in scope that caches delegates, its id and the address of whether each has been made.
    pub(super) caches: Vec<(usize, Local)>,
    /// The temporaries that hold a box which no cache has seen.
    pub(super) fresh_boxes: HashSet<Local>,
    /// Whether this is inside `unsafe.Pointer(a + b)`.
    pub(super) is_computing_address: bool,
    /// Whether what is charged now is seen only by code that the JIT inlines.
    pub(super) is_unescaping: bool,
    /// Where the function first handles a value that is past the limits, if it does.
    pub(super) past_limits: Cell<Option<Span>>,
    pub(super) stack: Stack<'p>,
}

impl<'p> Frame<'p> {
    pub(super) fn new(plan: Option<&'p BodyPlan>) -> Self {
        let (caches, fresh_boxes, is_computing_address, is_unescaping, past_limits) = Default::default();
        Frame {
            plan,
            is_metered: plan.is_some(),
            operation: HAND_WRITTEN,
            caches,
            fresh_boxes,
            is_computing_address,
            is_unescaping,
            past_limits,
            stack: Stack::default(),
        }
    }

    /// The same for code that zhbox runs at another time than C# does, so that no bill may see it.
    pub fn unmetered(self) -> Self {
        Frame { is_metered: false, ..self }
    }

    /// The state for a function inside this one, which reaches a local through `capture`.
    pub fn nested(&self, mut capture: impl FnMut(Local) -> Local) -> Self {
        let caches = self.caches.iter().map(|&(class, flags)| (class, capture(flags))).collect();
        Frame { caches, stack: self.stack.nested(), ..Frame::new(self.plan) }
    }
}

impl<'p, L: Lowering<'p>> Emit<'p> for L {}

/// What only operations can do.
pub(super) trait Emit<'p>: Lowering<'p> {
    fn planner(&self) -> &'p dyn Verdicts {
        self.emission().planner
    }

    fn plan(&self) -> Option<&'p BodyPlan> {
        self.emitted().plan
    }

    fn is_go(&self) -> bool {
        self.emission().is_go
    }

    fn is_converted(&self) -> bool {
        self.plan().is_some()
    }

    fn is_metered(&self) -> bool {
        self.emitted().is_metered
    }

    /// Whether a rule holds here. Ask last, so that a rule is consulted only where it can matter.
    fn has(&self, rule: Rule) -> bool {
        let span = self.code().span;
        self.planner().has_at(rule, span)
            != self.emission().instruments.is_some_and(|it| it.flips(rule, span))
    }

    /// Whether this code shows the defect that a `fix-…` rule removes.
    fn lacks(&self, fix: Rule) -> bool {
        self.is_converted() && !self.has(fix)
    }

    /// Emits an operation, to which the charges in `body` belong.
    fn perform<R>(&mut self, operation: &'static Operation, body: impl FnOnce(&mut Self) -> R) -> R {
        let outer = std::mem::replace(&mut self.emitted_mut().operation, operation);
        if self.emission().counts_operations {
            self.charge(Object::Run);
        }
        let result = body(self);
        self.emitted_mut().operation = outer;
        result
    }

    /// The same for one that does nothing but charge.
    fn bill(&mut self, operation: &'static Operation, body: impl FnOnce(&mut Self)) {
        if self.is_metered() {
            self.perform(operation, body);
        }
    }

    /// Emits work that a bill sees, or does not, whatever the code around it.
    fn metering<R>(&mut self, is_metered: bool, body: impl FnOnce(&mut Self) -> R) -> R {
        let outer = std::mem::replace(&mut self.emitted_mut().is_metered, is_metered);
        let result = body(self);
        self.emitted_mut().is_metered = outer;
        result
    }

    /// Whether this is the first time in a run that this code is reached.
    fn is_first_time(&mut self) -> Operand {
        let flag = Place::new(Root::Global(self.symbols_mut().add_flag()), TypeId::BOOL);
        let was_reached = self.load(flag.clone());
        self.store(flag, boolean(true));
        self.not(was_reached)
    }

    fn flag(&mut self, name: Flag) -> Place {
        Place::new(Root::Global(self.symbols_mut().shared_flag(name)), TypeId::BOOL)
    }

    /// Calls a hidden method of the dynamic type of an interface, unless that is nil.
    fn call_hidden(&mut self, interface: &Operand, method: Hidden, args: Vec<Operand>) {
        let (dynamic, selector) =
            (self.word(interface, Word::Type), self.symbols_mut().hidden_selector(method));
        self.unless_zero(&dynamic, |cx| _ = cx.call(Callee::Method(interface.clone(), selector), args, &[]));
    }

    fn site(&mut self, object: Object, subject: Option<ObjectId>) -> Site {
        let (span, func, operation) = (self.code().span, self.code().func, self.emitted().operation);
        self.symbols_mut().add_site(SiteData { object, operation, span, func, subject })
    }

    /// Charges for an object. `subject` is the variable whose verdict calls for it.
    fn charge_for(&mut self, subject: Option<ObjectId>, object: Object, amount: Amount) {
        let charge = |cx: &mut Self, object, amount: Amount| {
            assumptions::with_site(cx, object, subject, |cx, site| {
                site.into_iter().for_each(|site| cx.push(Op::Alloc(site, amount.clone())));
            });
        };
        if self.is_metered() && slots::is_filling(self) && object.is_made() {
            slots::charge(self, amount, |cx, amount| charge(cx, object, amount));
        } else if self.is_metered() {
            jit::place(self, object, amount, charge);
        }
    }

    fn charge(&mut self, object: Object) {
        self.charge_for(None, object, Amount::One);
    }

    fn charge_class(&mut self, name: &str, arguments: &[TypeId]) {
        if self.is_metered() {
            self.charge(Object::class(name, arguments));
        }
    }

    /// Charges for what depends on the type that a type word names.
    fn charge_dynamic(&mut self, dynamic: Dynamic, type_word: Operand) {
        self.charge_for(None, Object::Dynamic(dynamic), Amount::Dynamic(type_word));
    }

    /// Charges for the CLR's box around a value.
    fn charge_boxing(&mut self, ty: TypeId) {
        self.charge(Object::boxed(ty));
    }

    /// Charges for an array or a string of this length.
    fn charge_run(&mut self, object: Object, len: Operand) {
        self.charge_for(None, object, Amount::Elements(len));
    }

    /// The same for one that the runtime library does not make when it would be empty.
    fn charge_unless_empty(&mut self, object: Object, len: Operand) {
        if self.is_metered() {
            self.unless_zero(&len.clone(), |cx| cx.charge_run(object, len));
        }
    }

    /// Charges for an `object[]` of this length.
    fn charge_references(&mut self, len: usize) {
        self.charge(Object::References(len as u64));
    }
}

/// A `T[]` that the runtime library makes, and counts.
pub(super) fn backing(element: TypeId) -> Object {
    Object::Backing { element, counted: true }
}

/// A `T[]` that C# itself makes.
pub(super) fn uncounted_backing(element: TypeId) -> Object {
    Object::Backing { element, counted: false }
}

/// The bytes of a string that the runtime library makes, and counts.
pub(super) const TEXT: Object = Object::Text { counted: true };
