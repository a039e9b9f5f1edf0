//! The expressions that the plan spares a box: a `ref` in place of a pointer, and a pin with no box.

use zhbox_frontend::ast::{Expr, ExprKind};
use zhbox_frontend::{Builtin, Mode, TypeId};

use super::address::address_operand;
use crate::Rule;
use crate::lower::Lowerer;
use crate::lower::builder::Word;
use crate::mir::{Operand, Place, Ty};
use crate::plan::Form;

impl<'p> Lowerer<'_, 'p> {
    pub(in crate::lower) fn form(&self, expr: &Expr) -> Option<Form> {
        self.unit.plan?.form(expr.id)
    }

    /// Whether a pointer expression is a `ref`, and so has no box.
    pub(in crate::lower) fn is_ref(&self, pointer: &Expr) -> bool {
        let storage = self.variable(pointer.unparen()).and_then(|var| self.vars.get(&var));
        self.form(pointer.unparen()) == Some(Form::Ref)
            || storage.is_some_and(|storage| matches!(self.ty_of(&storage.local().into()), Ty::Ref(_)))
    }

    pub(super) fn in_form(&mut self, expr: &'p Expr, form: Form) -> Operand {
        let argument = match &expr.kind {
            ExprKind::Call { func, args, .. } => Some((self.info().mode(func.id), &args[0])),
            _ => None,
        };
        let place = match (form, address_operand(expr), argument) {
            (Form::BitCast, ..) => return self.bit_cast(expr, self.ty(expr)),
            (Form::Fixed, Some(element), _) => {
                let place = self.place(element);
                return self.address(place);
            }
            (Form::Fixed, _, Some((mode, argument))) => {
                let value = self.operand(argument);
                let address =
                    if mode == Mode::Type { self.plain_nil(value) } else { self.word(&value, Word::Data) };
                return self.retype(address, self.ty(expr));
            }
            (_, Some(literal), _) if matches!(literal.kind, ExprKind::Composite { .. }) => {
                let value = self.operand(literal);
                self.kept_in_frame(value)
            }
            (_, Some(place), _) => self.writable_place(place),
            (_, _, Some((Mode::Builtin(Builtin::New), argument))) => {
                self.new_in_frame(argument, self.elem(self.ty(expr)))
            }
            (_, _, Some((_, address))) => {
                let array =
                    self.writable_place(address_operand(address).expect("the plan converts only an address"));
                self.array_as(array, self.elem(self.ty(expr)))
            }
            _ => unreachable!("only an address, a conversion or a builtin has a form"),
        };
        self.borrow(place)
    }

    /// An array seen as another array type, on its way to a `ref` parameter.
    pub(super) fn array_as(&mut self, array: Place, ty: TypeId) -> Place {
        if !self.has(Rule::RefAccessor) {
            return self.converted_array(array, ty);
        }
        // The accessor makes a lazy backing in the array itself, and returns a `ref` to its header.
        self.backing(array.clone());
        Place { ty, ..array }
    }

    /// Storage that C# has in the frame. Here it is a cell, which the VM puts there too if it is small.
    fn frame_storage(&mut self, ty: TypeId) -> Place {
        let cell = self.new_cell(ty);
        self.deref(cell, ty)
    }

    fn kept_in_frame(&mut self, value: Operand) -> Place {
        let place = self.frame_storage(self.type_of(&value));
        self.store(place.clone(), value);
        place
    }

    fn new_in_frame(&mut self, argument: &'p Expr, ty: TypeId) -> Place {
        if self.info().mode(argument.id) != Mode::Type {
            let value = self.owned(argument, ty);
            return self.kept_in_frame(value);
        }
        let place = self.frame_storage(ty);
        self.construct(place.clone(), self.constructed_by_new(argument, ty));
        place
    }
}
