//! Where variables live: in the frame, in a box that C# makes too, or in a heap cell that it does not.

use zhbox_frontend::{ObjectId, TypeId, VarKind};

use super::Lowerer;
use super::builder::{int, zero};
use crate::Rule;
use crate::mir::{Amount, Local, Object, Operand, Place, Root, Rvalue, Step, Ty};
use crate::module::Origin;
use crate::plan::LoopVariable;

/// Larger variables go to the heap, so that frames stay small.
const MAX_FRAME_VARIABLE: u64 = 16 << 10;

/// A variable's storage, and the local through which it is reached.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Storage {
    /// The local is the variable.
    Frame(Local),
    /// The local points to the variable, and may be handed out as its address.
    Box(Local),
    /// The local points to the variable, which in C# is a plain local or a field of a display class.
    Cell(Local),
}

impl Storage {
    pub fn local(self) -> Local {
        let (Storage::Frame(local) | Storage::Box(local) | Storage::Cell(local)) = self;
        local
    }

    /// The same kind of storage, reached through another local.
    pub fn through(self, local: Local) -> Storage {
        match self {
            Storage::Frame(_) => Storage::Frame(local),
            Storage::Box(_) => Storage::Box(local),
            Storage::Cell(_) => Storage::Cell(local),
        }
    }
}

impl Lowerer<'_, '_> {
    pub(super) fn var_type(&self, var: ObjectId) -> TypeId {
        self.concrete(self.program.object_type(var))
    }

    pub(super) fn is_global(&self, var: ObjectId) -> bool {
        self.program.object(var).var_kind() == Some(VarKind::Global)
    }

    /// How a variable that is not in the frame is stored.
    fn heap_storage(&self, var: ObjectId) -> Option<fn(Local) -> Storage> {
        let used = self.unit.uses.var(var);
        let is_shared = used.is_captured && (used.is_assigned || used.is_addressed);
        // A slice of an inline array points into its owner, which must then outlive the frame.
        let may_dangle = used.is_addressed && (self.has(Rule::InlineArrays) || self.has(Rule::FixCopyBox));
        if self.unit.plan.map_or(used.is_addressed, |plan| plan.is_boxed(var)) {
            Some(Storage::Box)
        } else if is_shared || may_dangle || self.layout(self.var_type(var)).size > MAX_FRAME_VARIABLE {
            Some(Storage::Cell)
        } else {
            None
        }
    }

    /// Makes a variable's storage, without charging for it. Only heap storage starts as zeros.
    pub(super) fn allocate(&mut self, var: ObjectId) -> Place {
        let (ty, name) = (self.var_type(var), Some(self.program.object(var).name));
        let storage = match self.heap_storage(var) {
            Some(storage) => {
                let local = self.local(Ty::Value(self.program.pointer_to(ty)), name);
                self.assign(self.whole(local), Rvalue::New { ty, count: None });
                storage(local)
            }
            None => Storage::Frame(self.local(Ty::Value(ty), name)),
        };
        self.vars.insert(var, storage);
        self.var_place(var)
    }

    /// Charges for a variable's box, if it has one.
    pub(super) fn charge_box(&mut self, var: ObjectId) {
        if self.is_metered() && matches!(self.vars[&var], Storage::Box(_)) {
            self.at(self.program.object(var).span, |this| {
                this.charge_standard_box(this.var_type(var), Some(var))
            });
        } else if self.unit.plan.is_some_and(|plan| plan.has_holder(var)) {
            let (object, one) =
                (Object::Backing { element: self.var_type(var), counted: true }, Amount::Elements(int(1)));
            self.at(self.program.object(var).span, |this| this.charge_amount(object, one, Some(var)));
        }
    }

    /// Makes a variable's storage, for the caller to fill.
    pub(super) fn declare(&mut self, var: ObjectId) -> Place {
        let place = self.allocate(var);
        if !self.is_boxed_each_iteration(var) {
            self.charge_box(var);
        }
        place
    }

    /// Whether go2cs boxes a loop's variable at the top of the body, and not where it is declared.
    pub(super) fn is_boxed_each_iteration(&self, var: ObjectId) -> bool {
        self.unit.plan.is_some_and(|plan| plan.loop_variable(var) == LoopVariable::PerIteration)
    }

    /// Declares a variable with a value that nothing else will read. A temporary becomes the variable.
    pub(super) fn define(&mut self, var: ObjectId, value: Operand) {
        let (value, ty) = match self.ty_of(&value) {
            // A pointer that is declared from a `ref` is a `ref` local.
            ty @ Ty::Ref(_) => (self.compute(Rvalue::Use(value), ty), ty),
            Ty::Value(_) => (value, Ty::Value(self.var_type(var))),
        };
        let locals = &self.code.function.locals;
        let temporary = value.local().filter(|&local| locals[local].name.is_none() && locals[local].ty == ty);
        if let Some(local) = temporary.filter(|_| self.heap_storage(var).is_none()) {
            self.code.function.locals[local].name = Some(self.program.object(var).name);
            self.vars.insert(var, Storage::Frame(local));
        } else {
            let place = self.declare(var);
            self.store(place, value);
        }
    }

    /// Declares a variable with its zero value.
    pub(super) fn declare_zero(&mut self, var: ObjectId) {
        let place = self.declare(var);
        if place.steps.is_empty() {
            self.store(place.clone(), zero(place.ty));
        }
        self.construct_variable(place, self.program.object_type(var));
    }

    /// Makes a variable of a parameter, which stays in the local that brought it if it can.
    pub(super) fn adopt(&mut self, var: ObjectId, local: Local) {
        if self.heap_storage(var).is_some() {
            let place = self.declare(var);
            self.store(place, local.into());
        } else {
            self.vars.insert(var, Storage::Frame(local));
        }
    }

    /// Moves a variable on the heap to fresh storage, as each iteration of a loop does.
    pub(super) fn renew(&mut self, var: ObjectId) {
        if let Storage::Box(local) | Storage::Cell(local) = self.vars[&var] {
            let old = self.var_place(var);
            let (ty, value) = (old.ty, self.load(old.clone()));
            self.assign(self.whole(local), Rvalue::New { ty, count: None });
            self.store(old, value);
        }
    }

    pub(super) fn var_place(&mut self, var: ObjectId) -> Place {
        match self.vars.get(&var) {
            Some(&Storage::Frame(local)) => self.whole(local),
            Some(&storage) => self.whole(storage.local()).then(Step::Deref, self.var_type(var)),
            None => self.global_place(var),
        }
    }

    /// A variable's value. Only a statement can assign to a plain local, so reading one needs no copy.
    pub(super) fn var_value(&mut self, var: ObjectId) -> Operand {
        let place = self.var_place(var);
        if self.unit.uses.var(var).is_addressed { self.load(place) } else { self.read(place) }
    }

    fn global_place(&mut self, declared: ObjectId) -> Place {
        let (var, global) = self.module.global_of(declared);
        let origin = match self.program.initializer_of(var) {
            Some(init) => self.module.is_lazy(init).then_some(Origin::Initializer(init)),
            None => self.needs_preset(var).then_some(Origin::Preset(var)),
        };
        if let Some(origin) = origin {
            self.need(origin);
        }
        Place::new(Root::Global(global), self.program.object_type(declared))
    }

    /// Before a lazy global can change, every lazy initialiser that might read it has to have run.
    pub(super) fn settle_before_write(&mut self, var: ObjectId) {
        let program = self.program;
        let Some(init) = program.initializer_of(var) else { return };
        if self.module.is_lazy(init) {
            for &reader in program.initializers(program.initializer(init).package) {
                if self.module.is_lazy(reader) {
                    self.need(Origin::Initializer(reader));
                }
            }
        }
    }

    fn need(&mut self, origin: Origin) {
        let needed = self.module.intern(origin);
        if needed != self.func && self.frame.needed.insert(needed) {
            self.code.function.needs.push(needed);
        }
    }
}
