//! Where variables live: in the frame, or on the heap.

use zhbox_frontend::ObjectId;

use crate::lower::prelude::*;
use crate::mir::{Local, Operand, Place, Root, Rvalue, Step, Ty};
use crate::symbols::Origin;

/// Larger variables go to the heap, so that frames stay small.
const MAX_FRAME_VARIABLE: u64 = 16 << 10;

impl Lowerer<'_, '_> {
    /// How a variable that is not in the frame is stored.
    fn heap_storage(&self, var: ObjectId) -> Option<fn(Local) -> Storage> {
        let used = self.unit.uses.var(var);
        let is_shared = used.is_captured && (used.is_assigned || used.is_addressed);
        let is_large = || self.layout(self.var_type(var)).size > MAX_FRAME_VARIABLE;
        if emit::boxes::is_boxed(self, var) {
            Some(Storage::Box)
        } else if is_shared || is_large() || emit::boxes::may_dangle(self, var) {
            Some(Storage::Cell)
        } else {
            None
        }
    }

    /// Makes storage for a variable that the source does not declare. Only heap storage starts as zeros.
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
        self.frame.vars.insert(var, storage);
        self.var_place(var)
    }

    /// Makes a variable's storage, for the caller to fill.
    pub(super) fn declare(&mut self, var: ObjectId) -> Place {
        let place = self.allocate(var);
        emit::boxes::declare_variable(self, var);
        place
    }

    /// Declares a variable with a value that nothing else will read. A temporary becomes the variable.
    pub(super) fn define(&mut self, var: ObjectId, value: Operand) {
        let (value, ty) = match self.ty_of(&value) {
            // A pointer that is declared from a `ref` is a `ref` local.
            ty @ Ty::Ref(_) => (self.compute(Rvalue::Use(value), ty), ty),
            Ty::Value(_) => (value, Ty::Value(self.var_type(var))),
        };
        let locals = &self.frame.code.function.locals;
        let temporary = value.local().filter(|&local| locals[local].name.is_none() && locals[local].ty == ty);
        if let Some(local) = temporary.filter(|_| self.heap_storage(var).is_none()) {
            self.frame.code.function.locals[local].name = Some(self.program.object(var).name);
            self.frame.vars.insert(var, Storage::Frame(local));
        } else {
            let place = self.declare(var);
            emit::arrays::construct_ahead(self, place.clone(), var);
            self.store(place, value);
        }
    }

    /// Declares a variable with its zero value.
    pub(super) fn declare_zero(&mut self, var: ObjectId) {
        emit::stack::slots::variable(self, var, true, |this| {
            let place = this.declare(var);
            if place.steps.is_empty() {
                this.store(place.clone(), zero(place.ty));
            }
            emit::arrays::construct_variable(this, place, var);
        });
    }

    /// Makes a variable of a parameter, which stays in the local that brought it if it can.
    pub(super) fn adopt(&mut self, var: ObjectId, local: Local) {
        if self.heap_storage(var).is_some() {
            let place = self.declare(var);
            self.store(place, local.into());
        } else {
            self.frame.vars.insert(var, Storage::Frame(local));
        }
    }

    /// Moves a variable on the heap to fresh storage, as each iteration of a loop does.
    pub(super) fn renew(&mut self, var: ObjectId) {
        if let Storage::Box(local) | Storage::Cell(local) = self.frame.vars[&var] {
            let old = self.var_place(var);
            let (ty, value) = (old.ty, self.load(old.clone()));
            self.assign(self.whole(local), Rvalue::New { ty, count: None });
            self.store(old, value);
        }
    }

    pub(super) fn var_place(&mut self, var: ObjectId) -> Place {
        match self.frame.vars.get(&var) {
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
        let (var, global) = self.symbols.global_of(declared);
        let origin = match self.program.initializer_of(var) {
            Some(init) => self.symbols.is_lazy(init).then_some(Origin::Initializer(init)),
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
        if self.symbols.is_lazy(init) {
            for &reader in program.initializers(program.initializer(init).package) {
                if self.symbols.is_lazy(reader) {
                    self.need(Origin::Initializer(reader));
                }
            }
        }
    }

    fn need(&mut self, origin: Origin) {
        let needed = self.symbols.intern(origin);
        if needed != self.frame.code.func && self.frame.needed.insert(needed) {
            self.frame.code.function.needs.push(needed);
        }
    }
}
