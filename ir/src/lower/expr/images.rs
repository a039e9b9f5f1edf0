//! Tables of constant numbers, which are copied from an image and not stored one by one.

use zhbox_frontend::TypeId;
use zhbox_frontend::ast::{Element, Expr, ExprKind};

use crate::layout::Class;
use crate::lower::prelude::*;
use crate::mir::{BinaryOp, Const, Operand, Rvalue};

/// The most bytes in an image. A few elements of large types may stand for far more.
const MAX_IMAGE: u64 = 16 << 20;

impl<'p> Lowerer<'_, 'p> {
    /// Gives the `len` elements at `first` their values, if all are constant.
    pub(super) fn fill_from_image(
        &mut self,
        first: &Operand,
        elem: TypeId,
        len: u64,
        elements: &'p [Element],
    ) -> Option<()> {
        let Class::Backed { elem: part, len: parts } = self.layout(elem).class else {
            let mut image = self.blank_image(elem, len)?;
            self.paint_elements(&mut image, elem, elements)?;
            self.copy_image(first.clone(), &image);
            return Some(());
        };
        // Rows that have backings of their own get stretches of one run.
        let count = len.checked_mul(parts).filter(|&count| count > 0 && elements.len() as u64 == len)?;
        let mut image = self.blank_image(part, count)?;
        let row_size = image.len() / len as usize;
        for (index, row) in self.positions(elements) {
            let row = self.plain_elements(row, elem).filter(|row| row.len() as u64 == parts)?;
            self.paint_elements(&mut image[index as usize * row_size..], part, row)?;
        }
        let run = self.new_run(part, int(count));
        self.copy_image(run.clone(), &image);
        let (first, run) = (self.spill(first.clone()), self.spill(run));
        self.repeat(int(len), |this, index| {
            let start = this.binary(BinaryOp::Mul, index.clone(), int(parts));
            let (row, start) =
                (this.unchecked(first.clone(), index, elem), this.unchecked(run.clone(), start, part));
            let backing = this.eval(Rvalue::Address(start), TypeId::UNSAFE_POINTER);
            this.store(row, backing);
        });
        Some(())
    }

    fn blank_image(&self, elem: TypeId, len: u64) -> Option<Vec<u8>> {
        let layout = self.layout(elem);
        let size = layout.size.checked_mul(len).filter(|size| (1..=MAX_IMAGE).contains(size));
        size.filter(|_| !layout.has_pointers).map(|size| vec![0; size as usize])
    }

    fn copy_image(&mut self, to: Operand, image: &[u8]) {
        let source = self.word(&text(image), Word::Data);
        self.intrinsic("Memmove", [to, source, int(image.len() as u64)]);
    }

    fn paint_elements(&mut self, image: &mut [u8], elem: TypeId, elements: &'p [Element]) -> Option<()> {
        let size = self.layout(elem).size as usize;
        self.positions(elements)
            .try_for_each(|(index, value)| self.paint(&mut image[index as usize * size..], elem, value))
    }

    /// Writes a constant at the start of `image`.
    fn paint(&mut self, image: &mut [u8], ty: TypeId, value: &'p Expr) -> Option<()> {
        let layout = self.layout(ty);
        match layout.class {
            Class::Signed | Class::Unsigned | Class::Float => {
                let Operand::Const(Const::Bits(bits), _) = self.constant(self.info().constant(value.id)?, ty)
                else {
                    return None;
                };
                let size = layout.size as usize;
                image[..size].copy_from_slice(&bits.to_le_bytes()[..size]);
                Some(())
            }
            Class::Array { elem, .. } => self.paint_elements(image, elem, self.plain_elements(value, ty)?),
            Class::Struct => {
                let (fields, offsets) = (self.program.fields(ty), self.symbols.layouts.offsets(ty));
                self.plain_elements(value, ty)?.iter().enumerate().try_for_each(|(position, element)| {
                    let index = element
                        .key
                        .as_ref()
                        .and_then(|key| self.info().field_key(key.id))
                        .unwrap_or(position);
                    let field = Some(&fields[index]).filter(|field| !field.name.is_blank())?;
                    self.paint(&mut image[offsets[index] as usize..], field.ty, &element.value)
                })
            }
            _ => None,
        }
    }

    /// The elements of a literal of this type, if making it does nothing but store them.
    fn plain_elements(&self, value: &'p Expr, ty: TypeId) -> Option<&'p [Element]> {
        let ExprKind::Composite { elements, .. } = &value.kind else { return None };
        (self.ty(value) == ty && emit::literals::is_free(self)).then_some(elements)
    }
}
