//! Calls: of Go functions, and of the Rust code behind an intrinsic.

use zhbox_ir::mir::Callee;

use super::*;
use crate::{intrinsics, shims};

impl Builder<'_, '_> {
    pub(super) fn call(&mut self, callee: &Callee, args: &[Operand], results: &[Local]) -> Fallible {
        let mut args = self.all_pieces(args)?;
        let results: SmallVec<[Var; 2]> = results.iter().map(|&result| var(result)).collect();
        let target = match callee {
            Callee::Static(func) => return self.call_static(*func, &args, &results),
            Callee::Value(value) => Target::Value(self.value(value)?),
            Callee::Method(interface, selector) => {
                args.insert(0, (self.word(interface, 1)?, 8));
                Target::Method(self.word(interface, 0)?, *selector)
            }
        };
        self.calls += 1;
        self.body.traits.counted = true;
        self.call_target(target, &args, &results);
        Ok(())
    }

    /// Gives an intrinsic a body, for when it is used as a value.
    pub(super) fn forward_to_intrinsic(&mut self, func: Func) -> Fallible {
        let layouts = &self.machine.module.layouts;
        let sizes = self.function.results.iter().map(|&ty| layouts.of_local(ty).size as u32);
        let results: Vec<Var> = sizes.map(|size| self.body.vars.push(size)).collect();
        let whole = |vars: &[Var]| -> Vec<Piece> {
            vars.iter()
                .map(|&var| (Loc::from(var).into(), self.body.vars[var]))
                .filter(|piece| piece.1 > 0)
                .collect()
        };
        let (args, returned) = (whole(&self.body.params), whole(&results));
        self.call_static(func, &args, &results)?;
        self.end_block(End::Return(returned.into()));
        Ok(())
    }

    fn call_static(&mut self, func: Func, args: &[Piece], results: &[Var]) -> Fallible {
        if self.builtin(func, args, results) {
            return Ok(());
        }
        let info = self.machine.module.info(func);
        let target = if info.kind != FuncKind::Intrinsic {
            self.calls += usize::from(!info.hand_owned);
            self.body.traits.counted = true;
            Target::Static(func)
        } else if let Some(shim) = intrinsics::find(&info.name).or_else(|| shims::find(&info.name)) {
            Target::Native {
                shim,
                keeps: !intrinsics::only_borrows(&info.name),
                query: intrinsics::query(&info.name),
            }
        } else {
            let feature =
                self.machine.constant(&format!("the intrinsic {}", info.name).into_bytes().into())?;
            let unsupported = Target::Static(self.machine.module.runtime_func("unsupported"));
            self.emit_call(unsupported, &[(Value::Imm(feature.data), 8), (Value::Imm(feature.len), 8)], None);
            results
                .iter()
                .for_each(|&result| self.copy(result.into(), Value::Imm(0), self.body.vars[result]));
            return Ok(());
        };
        self.call_target(target, args, results);
        Ok(())
    }

    fn call_target(&mut self, target: Target, args: &[Piece], results: &[Var]) {
        let size = block_size(results.iter().map(|&result| self.body.vars[result]));
        match *results {
            _ if size == 0 => self.emit_call(target, args, None),
            [only] => self.emit_call(target, args, Some((only.into(), size))),
            _ => {
                let mut next = self.body.add_var(size);
                self.emit_call(target, args, Some((next, size)));
                for &result in results {
                    self.copy(result.into(), next.into(), self.body.vars[result]);
                    next = next.plus(padded(self.body.vars[result]));
                }
            }
        }
    }

    /// Emits a call whose results need no unpacking.
    pub(super) fn emit_call(&mut self, target: Target, args: &[Piece], results: Option<(Loc, u32)>) {
        self.emit(Op::Call(Box::new(Call { target, args: args.into(), results })));
    }
}
