//! The verifier stands in for the C# compiler. It reads only IR, never the plan, and refuses:
//!
//! | Code | What |
//! | --- | --- |
//! | CS8175 | a `ref` that is captured, deferred, or stored where a pointer belongs |
//! | CS8168 | a returned `ref` that is not the receiver, and so may outlive its storage |
//! | CS1503 | an argument that is a box where a `ref` is expected, or the reverse |
//! | CS1929 | the same for a receiver |
//! | CS0103 | a box for storage that has none in scope |
//! | ZH0002 | a package whose published records differ from the signatures that it emits |
//!
//! The bodies that go2cs writes by hand are exempt from those, but their signatures bind their callers.
//! Any function must also be well formed (ZH0001), which is a check on zhbox itself: both sides of a move,
//! of a call and of a return have the same sizes.

#[cfg(test)]
mod tests;

use std::cell::OnceCell;

use hashbrown::{HashMap, HashSet};
use zhbox_frontend::{Span, TypeId};

use crate::Module;
use crate::mir::*;
use crate::plan::Record;

/// The code of a refusal that is a fault of the lowering, and not of the rules.
pub const MALFORMED: &str = "ZH0001";

/// The code of a broken contract, which C# would not notice in the package that breaks it.
pub const BROKEN_CONTRACT: &str = "ZH0002";

/// The function of the runtime that takes a call which C# makes in the frame, with no lambda.
const DEFER_IN_FRAME: &str = "runtime.deferInFrame";

/// Something that would not compile.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Refusal {
    pub span: Span,
    pub code: &'static str,
    pub message: String,
}

/// Checks one function. Its callees are lowered for their signatures.
pub fn verify(module: &mut Module, func: Func) -> Vec<Refusal> {
    let (function, is_converted, span) =
        (module.function(func), module.is_converted(func), module.info(func).span);
    let calls_in_frame = calls_in_frame(module, &function);
    let mut verifier = Verifier {
        module,
        function: &function,
        is_converted,
        calls_in_frame,
        sources: OnceCell::new(),
        span,
        refusals: Vec::new(),
    };
    for block in function.blocks.values() {
        for inst in &block.insts {
            verifier.span = inst.span;
            verifier.op(&inst.op);
        }
        if let Terminator::Return(values) = &block.end {
            verifier.returns(values);
        }
    }
    verifier.refusals
}

/// Checks what a package publishes against the signatures in the IR. Generic functions have none there.
pub fn verify_contract(module: &mut Module, records: &[Record]) -> Vec<Refusal> {
    let program = module.program;
    let check = |&Record { func: declared, index, is_published }: &Record| {
        let func = module.declared(declared, &[]);
        let function = module.function(func);
        let param = function.params
            [index.map_or(0, |index| index + usize::from(program.func_header(declared).receiver.is_some()))];
        let what = index.map_or("the receiver".into(), |index| format!("parameter {}", index + 1));
        let fault = match (is_published, function.locals[param].ty) {
            (true, Ty::Value(_)) => "is published as a `ref`, and takes a box",
            (false, Ty::Ref(_)) => "takes a `ref`, and is not published",
            _ => return None,
        };
        let message = format!("{what} of {} {fault}", module.info(func).name);
        Some(Refusal { span: program.func_decl(declared).name.span, code: BROKEN_CONTRACT, message })
    };
    records
        .iter()
        .filter(|it| program.func_header(it.func).type_params.is_empty())
        .filter_map(check)
        .collect()
}

/// The func values that only stand for a deferred call in the frame.
fn calls_in_frame(module: &Module, function: &Function) -> HashSet<Local> {
    let calls = function.blocks.values().flat_map(|block| &block.insts).filter_map(|inst| match &inst.op {
        Op::Call { callee: Callee::Static(func), args, .. } if module.info(*func).name == DEFER_IN_FRAME => {
            args.last()?.local()
        }
        _ => None,
    });
    calls.collect()
}

struct Verifier<'a, 'p> {
    module: &'a mut Module<'p>,
    function: &'a Function,
    is_converted: bool,
    calls_in_frame: HashSet<Local>,
    /// The local from which each is first copied.
    sources: OnceCell<HashMap<Local, Local>>,
    span: Span,
    refusals: Vec<Refusal>,
}

impl Verifier<'_, '_> {
    fn refuse(&mut self, code: &'static str, message: impl Into<String>) {
        if self.is_converted || code == MALFORMED {
            self.refusals.push(Refusal { span: self.span, code, message: message.into() });
        }
    }

    fn ty(&self, operand: &Operand) -> Ty {
        match operand {
            Operand::Local(local) => self.function.locals[*local].ty,
            Operand::Const(_, ty) => Ty::Value(*ty),
        }
    }

    fn is_ref(&self, operand: &Operand) -> bool {
        matches!(self.ty(operand), Ty::Ref(_))
    }

    fn is_box(&self, ty: TypeId) -> bool {
        self.module.program.pointee(ty).is_some()
    }

    fn same_sizes(
        &mut self,
        what: &str,
        have: impl IntoIterator<Item = Ty>,
        want: impl IntoIterator<Item = Ty>,
    ) {
        let size = |ty| self.module.layouts.of_local(ty).size;
        if !have.into_iter().map(size).eq(want.into_iter().map(size)) {
            self.refuse(MALFORMED, format!("the sizes of {what} differ"));
        }
    }

    fn op(&mut self, op: &Op) {
        match op {
            Op::Assign(place, rvalue) => self.assign(place, rvalue),
            Op::Call { callee: Callee::Static(callee), args, results } => self.call(*callee, args, results),
            Op::Call { args, .. } if args.iter().any(|arg| self.is_ref(arg)) => {
                self.refuse(
                    "CS1503",
                    "a func value or an interface method takes a box, and is given a `ref`",
                );
            }
            _ => {}
        }
    }

    fn assign(&mut self, place: &Place, rvalue: &Rvalue) {
        let makes_box = self.is_box(place.ty);
        match rvalue {
            Rvalue::Use(value) => {
                self.same_sizes("a move's sides", [self.ty(value)], [Ty::Value(place.ty)]);
                if makes_box && self.is_ref(value) {
                    self.refuse("CS8175", "a `ref` is stored as a pointer");
                }
            }
            Rvalue::Load(source) => {
                self.same_sizes("a load's sides", [Ty::Value(source.ty)], [Ty::Value(place.ty)])
            }
            Rvalue::Interface { value, .. } if self.is_ref(value) => {
                self.refuse("CS8175", "a `ref` is stored in an interface")
            }
            Rvalue::Closure { func, captures }
                if self.module.info(*func).kind != FuncKind::LoopBody
                    && !place.as_local().is_some_and(|local| self.calls_in_frame.contains(&local))
                    && captures.iter().any(|value| self.is_ref(value)) =>
            {
                self.refuse("CS8175", "a `ref` cannot be used inside a lambda or a deferred call");
            }
            Rvalue::FieldBox { base, name, .. } if makes_box && self.is_ref(base) => {
                self.refuse(
                    "CS0103",
                    format!("the box that holds field `{name}` does not exist here: there is only a `ref`"),
                );
            }
            Rvalue::Address(source) if makes_box && !self.is_in_box(source) => {
                self.refuse("CS0103", "the box that holds this storage does not exist here");
            }
            _ => {}
        }
    }

    /// Whether a place is reached through something that keeps it alive on the heap.
    fn is_in_box(&self, place: &Place) -> bool {
        match (place.root, place.steps.iter().rposition(Step::is_indirect)) {
            (Root::Local(_), None) => false,
            (Root::Local(local), Some(0)) => !self.is_ref(&local.into()),
            _ => true,
        }
    }

    fn call(&mut self, func: Func, args: &[Operand], results: &[Local]) {
        let callee = self.module.function(func);
        let params: Vec<_> = callee.params.iter().map(|&param| callee.locals[param].ty).collect();
        let (name, is_support) = (self.module.info(func).name.clone(), self.module.is_support(func));
        let given: Vec<_> = args.iter().map(|arg| self.ty(arg)).collect();
        self.same_sizes(&format!("the arguments and parameters of {name}"), given, params.iter().copied());
        let taken = results.iter().map(|&result| self.function.locals[result].ty);
        self.same_sizes(&format!("the results of {name}"), taken, callee.results.iter().copied());
        for (index, (arg, param)) in args.iter().zip(params).enumerate().filter(|_| !is_support) {
            let wants_ref = matches!(param, Ty::Ref(_));
            if wants_ref != self.is_ref(arg) {
                let (want, have) = if wants_ref { ("a `ref`", "a box") } else { ("a box", "a `ref`") };
                match index.checked_sub(callee.has_receiver.into()) {
                    Some(index) => self.refuse(
                        "CS1503",
                        format!("argument {} of {name} must be {want}, and is {have}", index + 1),
                    ),
                    None => {
                        self.refuse("CS1929", format!("the receiver of {name} must be {want}, and is {have}"))
                    }
                }
            }
        }
    }

    fn returns(&mut self, values: &[Operand]) {
        let given: Vec<_> = values.iter().map(|value| self.ty(value)).collect();
        self.same_sizes("the returned values and the results", given, self.function.results.iter().copied());
        let may_dangle = |(value, result): (&Operand, &Ty)| {
            self.is_ref(value) && !(matches!(result, Ty::Ref(_)) && self.is_receiver(value))
        };
        if values.iter().zip(&self.function.results).any(may_dangle) {
            self.refuse("CS8168", "a `ref` is returned, and may outlive its storage");
        }
    }

    /// Whether an operand is the receiver, or a copy of it.
    fn is_receiver(&self, value: &Operand) -> bool {
        let sources = self.sources.get_or_init(|| {
            let insts = self.function.blocks.values().flat_map(|block| &block.insts);
            let moves = insts.filter_map(|inst| match &inst.op {
                Op::Assign(place, Rvalue::Use(from)) => place.as_local().zip(from.local()),
                _ => None,
            });
            moves.rev().collect()
        });
        let source = |local: &Local| sources.get(local).copied();
        let mut copies = std::iter::successors(value.local(), source).take(self.function.locals.len());
        self.function.has_receiver && copies.any(|local| local == self.function.params[0])
    }
}
