//! Calls: what is called, and how each argument reaches its parameter.

use smallvec::smallvec;
use zhbox_frontend::ast::{Expr, ExprKind};
use zhbox_frontend::types::Signature;
use zhbox_frontend::{FuncId, Mode, SelectionKind, Type, TypeId};

use super::Minting;
use super::address::address_operand;
use crate::Rule;
use crate::lower::builder::{int, zero};
use crate::lower::{Lowerer, Values};
use crate::mir::{Callee, Const, Func, NIL_BOX, Op, Operand, Root, Rvalue, Step, Ty};
use crate::plan::{Passing, Unit};

/// A callee, evaluated up to its arguments.
pub(in crate::lower) struct Target {
    pub callee: Callee,
    pub receiver: Option<Operand>,
    /// The declaration, which says which parameters are `ref`.
    pub declared: Option<FuncId>,
}

impl Target {
    /// The values that a closure must capture to make the call later.
    pub fn operands(&self) -> Vec<Operand> {
        match &self.callee {
            Callee::Static(_) => self.receiver.iter().cloned().collect(),
            Callee::Value(operand) | Callee::Method(operand, _) => vec![operand.clone()],
        }
    }

    /// The same target, as that closure sees it.
    pub fn with_operands(mut self, mut operands: Vec<Operand>) -> Target {
        match &mut self.callee {
            Callee::Static(_) => self.receiver = operands.pop(),
            Callee::Value(operand) | Callee::Method(operand, _) => *operand = operands.remove(0),
        }
        self
    }
}

impl<'p> Lowerer<'_, 'p> {
    pub(super) fn call_expr(
        &mut self,
        call: &'p Expr,
        func: &'p Expr,
        args: &'p [Expr],
        spread: bool,
    ) -> Values {
        match self.info().mode(func.id) {
            Mode::Type => return smallvec![self.conversion(call, &args[0])],
            Mode::Builtin(builtin) => return self.builtin(builtin, call, args, spread).into_iter().collect(),
            _ => {}
        }
        if let Some(values) = self.model_operation(func, args) {
            return values;
        }
        if let Some(values) = self.call_with_int32(func, args) {
            return values;
        }
        let signature = self.program.signature(self.ty(func)).expect("the callee is a function");
        let target = self.target(func, Minting::AsWritten);
        let declared = target.declared;
        let is_ref = |this: &Self, index| declared.is_some_and(|func| this.module.is_ref_param(func, index));
        if self.is_converted()
            && self.has(Rule::FixNilTiming)
            && (0..args.len()).any(|index| is_ref(self, index))
        {
            self.order_as_gc(args.iter());
        }
        let operands =
            self.argument_list(args, signature, spread, |this, index, arg, ty| match is_ref(this, index) {
                true if this.is_converted() => this.at(arg.span, |this| this.ref_argument(arg)),
                _ => this.argument(arg, ty),
            });
        if let Some(written) = self.program.signature(self.written(func)).filter(|written| !written.variadic)
        {
            args.iter().zip(&written.params).for_each(|(arg, &param)| self.charge_widening(arg, param));
        }
        if let Some(declared) = declared.filter(|_| self.lacks(Rule::FixNilAddress)) {
            self.check_preambles(declared, args, &operands);
        }
        self.at_bracket(func, |this| this.invoke(target, operands, &signature.results))
    }

    /// The instance of a declared function that an expression names.
    pub(super) fn instance(&mut self, expr: &Expr, func: FuncId) -> Func {
        let written = self.info().instance(expr.id).map_or(&[][..], |instance| &instance.type_args);
        let type_args: Vec<_> = written.iter().map(|&ty| self.concrete(ty)).collect();
        self.module.declared(func, &type_args)
    }

    pub(in crate::lower) fn target(&mut self, func: &'p Expr, minting: Minting) -> Target {
        let inner = func.unparen();
        if self
            .info()
            .selection(inner.id)
            .is_some_and(|selection| selection.kind == SelectionKind::MethodValue)
        {
            return self.method_target(inner, minting);
        }
        let declared = self.info().named_object(inner).and_then(|object| self.program.object(object).func());
        let callee = match declared {
            Some(declared) => Callee::Static(self.instance(inner, declared)),
            None => Callee::Value(self.operand(func)),
        };
        Target { callee, receiver: None, declared }
    }

    /// Makes a call, unwrapping each box that goes to a `ref`.
    pub(in crate::lower) fn invoke(
        &mut self,
        target: Target,
        args: Vec<Operand>,
        results: &[TypeId],
    ) -> Values {
        let Some(func) = target.declared.filter(|_| !self.module.rules.is_go()) else {
            return self.call(target.callee, target.receiver.into_iter().chain(args).collect(), results);
        };
        // A primary's result is the `ref` that it was given, and its twin's is the box.
        let returned = target
            .receiver
            .clone()
            .filter(|_| self.module.returns_receiver(func))
            .map(|it| self.snapshot(it));
        let receiver = target.receiver.map(|receiver| (receiver, self.module.has_ref_receiver(func)));
        let args: Vec<_> = args
            .into_iter()
            .enumerate()
            .map(|(index, arg)| (arg, self.module.is_ref_param(func, index)))
            .collect();
        let args = receiver
            .into_iter()
            .chain(args)
            .map(|(arg, is_ref)| if is_ref { self.unbox(arg) } else { arg })
            .collect();
        let values = self.call(target.callee, args, results);
        returned.map_or(values, |receiver| smallvec![receiver])
    }

    /// `DerefOrNull`: the `ref` to what a box holds.
    fn unbox(&mut self, pointer: Operand) -> Operand {
        match self.ty_of(&pointer) {
            Ty::Ref(_) => pointer,
            Ty::Value(ty) => self.compute(Rvalue::Use(pointer), Ty::Ref(self.elem(ty))),
        }
    }

    /// One operand for each parameter, from arguments that `lower` evaluates for their index and type.
    pub(in crate::lower) fn argument_list(
        &mut self,
        args: &'p [Expr],
        signature: &Signature,
        spread: bool,
        mut lower: impl FnMut(&mut Self, usize, &'p Expr, TypeId) -> Operand,
    ) -> Vec<Operand> {
        let pack = signature.params.last().copied().filter(|_| signature.variadic && !spread);
        let (fixed, packed) =
            (signature.params.len() - usize::from(pack.is_some()), pack.map(|pack| self.elem(pack)));
        let type_at =
            |index: usize| packed.filter(|_| index >= fixed).unwrap_or_else(|| signature.params[index]);
        let mut operands: Vec<Operand> = match args {
            [tuple] if matches!(self.program.ty(self.written(tuple)), Type::Tuple(_)) => {
                let values = self.values(tuple).into_iter().enumerate();
                values.map(|(index, value)| self.coerce(value, type_at(index))).collect()
            }
            _ => {
                args.iter().enumerate().map(|(index, arg)| lower(self, index, arg, type_at(index))).collect()
            }
        };
        if let Some(pack) = pack {
            let elements = operands.split_off(fixed);
            operands.push(self.pack(pack, elements));
        }
        operands
    }

    /// The slice of a call's variadic arguments. C# keeps them on the stack, so it costs nothing.
    fn pack(&mut self, ty: TypeId, elements: Vec<Operand>) -> Operand {
        if elements.is_empty() {
            return zero(ty);
        }
        let (elem, count) = (self.elem(ty), int(elements.len() as u64));
        let data = self.new_run(elem, count.clone());
        for (index, value) in (0..).zip(elements) {
            let first = self.spill(data.clone());
            let element = self.unchecked(first, int(index), elem);
            self.store(element, value);
        }
        self.sequence(ty, data, count.clone(), Some(count))
    }

    /// An argument for an ordinary parameter. Its arrays are not cloned: the callee does that.
    pub(in crate::lower) fn argument(&mut self, arg: &'p Expr, ty: TypeId) -> Operand {
        if self.info().mode(arg.id) == Mode::Nil {
            // C# converts the `nil` that is written here to a new `Pointer`.
            if ty == TypeId::UNSAFE_POINTER {
                self.charge_class("nil-box", &[TypeId::UINTPTR]);
            }
            return self.typed_nil(ty);
        }
        self.charge_rewrapping(arg, ty);
        let enters_interface = self.program.is_interface(ty) && !self.lacks(Rule::FixInterfaceArrays);
        if enters_interface { self.owned(arg, ty) } else { self.converted(arg, ty) }
    }

    /// `nil` where go2cs spells a nil pointer as the `NilBox`.
    pub(in crate::lower) fn typed_nil(&self, ty: TypeId) -> Operand {
        match self.program.pointee(ty) {
            Some(_) if self.lacks(Rule::FixNilAddress) => Operand::Const(Const::Bits(NIL_BOX), ty),
            _ => zero(ty),
        }
    }

    /// An argument for a `ref` parameter, as its row has it. A box is unwrapped when the call is made.
    fn ref_argument(&mut self, arg: &'p Expr) -> Operand {
        let passing = self.unit.plan.and_then(|plan| plan.argument(arg.id)).map(|argument| argument.passing);
        let converted = match &arg.unparen().kind {
            ExprKind::Call { args, .. } => args.first().and_then(address_operand),
            _ => None,
        };
        let place = match (passing, address_operand(arg), converted) {
            (Some(Passing::Direct { nonnil }), Some(operand), _) if nonnil && self.has(Rule::NaiveByref) => {
                return self.unchecked_ref(operand);
            }
            (Some(Passing::Direct { .. }), Some(operand), _) => self.writable_place(operand),
            (Some(Passing::Temporary), Some(literal), _) => self.place(literal),
            (Some(Passing::HeaderCopy | Passing::Accessor), _, Some(operand)) => {
                let source = self.writable_place(operand);
                self.array_as(source, self.elem(self.ty(arg)))
            }
            _ if self.info().mode(arg.id) == Mode::Nil => return zero(self.ty(arg)),
            _ => return self.operand(arg),
        };
        self.borrow(place)
    }

    /// The `ref` to a field that `naive-byref` forms without looking at the pointer.
    fn unchecked_ref(&mut self, operand: &'p Expr) -> Operand {
        let place = self.place(operand);
        let offsets = place.steps.iter().skip(1).map(|step| match step {
            Step::Field { name, offset } => Some((*name, *offset)),
            _ => None,
        });
        let fields =
            offsets.collect::<Option<Vec<_>>>().filter(|_| place.steps.first() == Some(&Step::Deref));
        match (place.root, fields.as_deref()) {
            (Root::Local(base), Some(fields @ [.., (name, _)])) => {
                let offset = fields.iter().map(|field| field.1).sum();
                self.compute(Rvalue::FieldBox { base: base.into(), name: *name, offset }, Ty::Ref(place.ty))
            }
            _ => self.borrow(place),
        }
    }

    /// A box for a field of the `NilBox` fails as the callee unwraps it, ahead of its first statement.
    fn check_preambles(&mut self, callee: FuncId, args: &[Expr], operands: &[Operand]) {
        for (index, (arg, operand)) in args.iter().zip(operands).enumerate() {
            let is_field_box = address_operand(arg).is_some_and(|field| self.selected_field(field).is_some())
                && matches!(self.ty_of(operand), Ty::Value(ty) if self.program.pointee(ty).is_some());
            if is_field_box && self.unwraps_on_entry(callee, index) {
                self.emit(Op::NilCheck(operand.clone()));
            }
        }
    }

    fn unwraps_on_entry(&self, callee: FuncId, index: usize) -> bool {
        let param = self.program.body(callee).vars.params.get(index);
        let plan = || self.module.planner.body(Unit::Func(callee));
        self.module.is_ref_param(callee, index) || param.is_some_and(|&param| plan().has_preamble(param))
    }
}
