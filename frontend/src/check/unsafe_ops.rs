//! Calls of the functions of package `unsafe`.

use super::*;

impl<'a> Checker<'a> {
    pub(super) fn unsafe_call(&mut self, builtin: Builtin, args: &mut [Operand<'a>]) -> Option<TypeId> {
        let program = self.program;
        let (x, rest) = args.split_first_mut()?;
        for length in rest {
            self.require_integer(length)?;
            if length.is_constant()
                && length.value.as_i64().is_none_or(|len| len < 0 && builtin != Builtin::Add)
            {
                return self.invalid_argument(length, "is out of range");
            }
        }
        let bytes = program.pointer_to(TypeId::BYTE);
        let (param, result) = match (builtin, program.core(x.ty)) {
            (Builtin::Add, _) => (TypeId::UNSAFE_POINTER, TypeId::UNSAFE_POINTER),
            (Builtin::String, _) => (bytes, TypeId::STRING),
            (Builtin::StringData, _) => (TypeId::STRING, bytes),
            (Builtin::Slice, Some(&Type::Pointer(elem))) => (x.ty, program.slice_of(elem)),
            (Builtin::Slice, _) => return self.invalid_argument(x, "is not a pointer"),
            (_, Some(&Type::Slice(elem))) => (x.ty, program.pointer_to(elem)),
            _ => return self.invalid_argument(x, "is not a slice"),
        };
        self.assign(x, param, format_args!("argument to unsafe.{}", builtin.name())).map(|()| result)
    }

    pub(super) fn measure(
        &mut self,
        call: &'a Expr,
        builtin: Builtin,
        x: &mut Operand<'a>,
    ) -> Option<Operand<'a>> {
        let ty = self.assign_or_infer(x, None, "argument to a function of package unsafe")?;
        let measure = if builtin == Builtin::Sizeof { Program::size_of } else { Program::align_of };
        self.layout_constant(call, ty, measure(self.program, ty))
    }

    /// `amount` as a `uintptr`, which is a constant unless the layout of `ty` depends on a type parameter.
    fn layout_constant(&mut self, call: &'a Expr, ty: TypeId, amount: u64) -> Option<Operand<'a>> {
        if self.program.layout(ty).ok()?.varies {
            return Some(Operand::value(call, TypeId::UINTPTR));
        }
        match i64::try_from(amount) {
            Ok(amount) => Some(Operand::constant(call, TypeId::UINTPTR, Value::Int(amount.into()))),
            Err(_) => error!(self, call.span, "type {} is too large", self.show(ty)),
        }
    }

    pub(super) fn offset_of(&mut self, call: &'a Expr, arg: &'a Expr) -> Option<Operand<'a>> {
        let (program, x) = (self.program, self.expr(arg)?);
        let selection = self
            .info
            .selection(arg.unparen().id)
            .map(|selection| (selection.receiver, selection.member.clone()));
        let Some((receiver, Member { path, kind: MemberKind::Field(index), .. })) = selection else {
            return self.invalid_argument(&x, "is not a selector of a field");
        };
        let outermost = program.behind_pointer(receiver);
        let (mut holder, mut offset) = (outermost, 0u64);
        for index in path.into_iter().chain([index]).map(|index| index as usize) {
            let Some(field) = program.fields(holder).get(index) else {
                return self.invalid_argument(&x, "is embedded via a pointer");
            };
            offset = offset.saturating_add(program.field_offsets(holder)[index]);
            holder = field.ty;
        }
        self.layout_constant(call, outermost, offset)
    }
}
