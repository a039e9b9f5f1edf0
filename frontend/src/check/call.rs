//! Calls of functions.

use super::*;

/// Names a call in a message, without the cost of doing so when there is no error.
struct ArgumentTo<'a>(&'a Program, Span);

impl std::fmt::Display for ArgumentTo<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "argument to {}", source::abbreviate(self.0.text(self.1)))
    }
}

impl<'a> Checker<'a> {
    /// A call or a conversion.
    pub(super) fn call(
        &mut self,
        expr: &'a Expr,
        func: &'a Expr,
        args: &'a [Expr],
        spread: bool,
    ) -> Option<Operand<'a>> {
        let program = self.program;
        let Some(mut callee) = self.raw_expr(func, None) else {
            self.skim(args);
            return None;
        };
        match callee.mode {
            Mode::Type => {
                self.require_instantiated(&mut callee)?;
                return self.conversion(expr, callee.ty, args, spread);
            }
            Mode::Builtin(builtin) => {
                let x = self.builtin(expr, builtin, args, spread)?;
                self.has_call_or_receive |= !x.is_constant();
                return Some(x);
            }
            _ => self.require_single_value(&callee)?,
        }
        let Some(Type::Func(signature)) = program.core(callee.ty) else {
            return self.invalid_operation(&callee, "cannot call non-function");
        };
        self.has_call_or_receive = true;
        self.arguments(expr, &mut callee, signature, args, spread);
        let Some(Type::Func(signature)) = program.core(callee.ty).filter(|_| callee.generic.is_none()) else {
            return None;
        };
        Some(match *signature.results {
            [] => Operand::new(expr, Mode::NoValue, TypeId::UNIT),
            [ty] => Operand::value(expr, ty),
            _ => Operand::value(expr, program.tuple(&signature.results)),
        })
    }

    /// Checks the arguments of a call, and instantiates whatever is generic, `callee` included.
    fn arguments(
        &mut self,
        call: &'a Expr,
        callee: &mut Operand<'a>,
        mut signature: &'a Signature,
        args: &'a [Expr],
        spread: bool,
    ) -> Option<()> {
        let mut operands = self.values(args)?;
        if spread && !signature.variadic {
            return error!(
                self,
                call.span.last_byte(),
                "cannot use ... in call to non-variadic {}",
                self.source(callee.expr)
            );
        }
        if spread && operands.len() > args.len() {
            return error!(
                self,
                args[0].span,
                "cannot use ... with {}-valued {}",
                operands.len(),
                self.source(&args[0])
            );
        }
        let (count, packs) = (signature.params.len(), signature.variadic && !spread);
        let fits = if packs { operands.len() + 1 >= count } else { operands.len() == count };
        if !fits {
            let at = operands.get(count).or(operands.last()).map_or(call.span.last_byte(), Operand::span);
            let what = format!("arguments in call to {}", self.source(callee.expr));
            self.wrong_count(at, &what, &operands, &signature.params, signature.variadic);
            return None;
        }
        if callee.generic.is_some() || operands.iter().any(|x| x.generic.is_some()) {
            let params: Vec<TypeId> =
                param_types(self.program, signature, packs).take(operands.len()).collect();
            self.infer_call(call.span, callee, &params, &mut operands)?;
            signature = self.program.signature(callee.ty).unwrap_or(signature);
        }
        for (x, param) in operands.iter_mut().zip(param_types(self.program, signature, packs)) {
            self.assign(x, param, ArgumentTo(self.program, callee.span()));
        }
        Some(())
    }
}

/// The type wanted for each argument. If the call `packs` its last arguments into a slice, there is no end.
fn param_types(program: &Program, signature: &Signature, packs: bool) -> impl Iterator<Item = TypeId> {
    let (fixed, packed) = signature.params.split_at(signature.params.len() - usize::from(packs));
    let elem = packed.first().and_then(|&slice| program.elem(slice));
    fixed.iter().copied().chain(std::iter::repeat(elem).map_while(|elem| elem))
}
