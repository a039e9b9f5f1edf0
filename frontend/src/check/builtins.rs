//! Calls of the predeclared functions.

use super::*;

impl Builtin {
    /// The fewest and the most arguments.
    fn arity(self) -> (usize, usize) {
        use Builtin::*;
        match self {
            Recover => (0, 0),
            Print | Println => (0, usize::MAX),
            Append | Min | Max | Make => (1, usize::MAX),
            Complex | Copy | Delete | Add | Slice | String => (2, 2),
            _ => (1, 1),
        }
    }

    fn since(self) -> GoVersion {
        use Builtin::*;
        match self {
            Min | Max | Clear => since::MIN_MAX_CLEAR,
            Add | Slice => since::UNSAFE_SLICE,
            String | StringData | SliceData => since::UNSAFE_STRING,
            _ => GoVersion(0),
        }
    }

    /// Whether a call may stand alone as a statement.
    pub(super) fn is_statement(self) -> bool {
        use Builtin::*;
        matches!(self, Clear | Close | Copy | Delete | Panic | Print | Println | Recover)
    }
}

impl<'a> Checker<'a> {
    pub(super) fn builtin(
        &mut self,
        call: &'a Expr,
        builtin: Builtin,
        args: &'a [Expr],
        spread: bool,
    ) -> Option<Operand<'a>> {
        if spread && builtin != Builtin::Append {
            return error!(
                self,
                call.span.last_byte(),
                "invalid operation: invalid use of ... with built-in {}",
                builtin.name()
            );
        }
        self.require(builtin.since(), call.span, builtin.name());
        if matches!(builtin, Builtin::Make | Builtin::New | Builtin::Offsetof) {
            self.require_arity(call, builtin, args.len())?;
            return match builtin {
                Builtin::Make => self.make(call, &args[0], &args[1..]),
                Builtin::New => self.new_call(call, &args[0]),
                _ => self.offset_of(call, &args[0]),
            };
        }
        let had_call = std::mem::take(&mut self.has_call_or_receive);
        let operands = self.values(args);
        let has_call = self.has_call_or_receive;
        self.has_call_or_receive |= had_call;
        let mut operands = operands?;
        self.require_arity(call, builtin, operands.len())?;
        operands.iter_mut().try_for_each(|x| self.require_instantiated(x))?;
        if operands.iter().any(|x| self.program.is_invalid(x.ty)) {
            return None;
        }
        let x = self.apply_builtin(call, builtin, &mut operands, spread, has_call)?;
        if x.is_constant() && builtin.is_unsafe() {
            self.has_call_or_receive = had_call;
        }
        Some(x)
    }

    fn require_arity(&mut self, call: &Expr, builtin: Builtin, count: usize) -> Option<()> {
        let (min, max) = builtin.arity();
        if (min..=max).contains(&count) {
            return Some(());
        }
        let (amount, source) = (if count < min { "not enough" } else { "too many" }, self.source(call));
        error!(
            self,
            call.span, "invalid operation: {amount} arguments for {source} (expected {min}, found {count})"
        )
    }

    fn apply_builtin(
        &mut self,
        call: &'a Expr,
        builtin: Builtin,
        args: &mut [Operand<'a>],
        spread: bool,
        has_call: bool,
    ) -> Option<Operand<'a>> {
        use Builtin::*;
        let ty = match (builtin, args) {
            (Len | Cap, [x]) => return self.length(call, builtin, x, has_call),
            (Complex, [x, y]) => return self.complex(call, x, y),
            (Real | Imag, [x]) => return self.complex_part(call, builtin, x),
            (Min | Max, args) => return self.extremum(call, builtin, args),
            (Sizeof | Alignof, [x]) => return self.measure(call, builtin, x),
            (Append, [slice, rest @ ..]) => self.append(call, slice, rest, spread)?,
            (Copy, [to, from]) => self.copy(to, from)?,
            (Recover, _) => TypeId::ANY,
            (Add | Slice | SliceData | String | StringData, args) => self.unsafe_call(builtin, args)?,
            (_, args) => {
                self.procedure(builtin, args)?;
                return Some(Operand::new(call, Mode::NoValue, TypeId::UNIT));
            }
        };
        Some(Operand::value(call, ty))
    }

    pub(super) fn invalid_argument<T>(&mut self, x: &Operand, complaint: &str) -> Option<T> {
        error!(self, x.span(), "invalid argument: {} {complaint}", self.describe(x))
    }

    /// The builtins that have no result.
    fn procedure(&mut self, builtin: Builtin, args: &mut [Operand<'a>]) -> Option<()> {
        let program = self.program;
        let all =
            |x: &Operand, test: fn(&Type) -> bool| program.all_types(x.ty, |ty| test(program.under(ty)));
        match (builtin, args) {
            (Builtin::Clear, [x]) if all(x, |ty| matches!(ty, Type::Map { .. } | Type::Slice(_))) => Some(()),
            (Builtin::Clear, [x]) => self.invalid_argument(x, "must be a map or slice"),
            (Builtin::Close, [x])
                if all(x, |ty| matches!(ty, Type::Chan { dir: ChanDir::Both | ChanDir::Send, .. })) =>
            {
                Some(())
            }
            (Builtin::Close, [x]) if all(x, |ty| matches!(ty, Type::Chan { .. })) => {
                self.invalid_operation(x, "cannot close receive-only channel")
            }
            (Builtin::Close, [x]) => self.invalid_operation(x, "cannot close non-channel"),
            (Builtin::Delete, [map, key]) => {
                let mut common = None;
                let is_map = |ty| matches!(*program.under(ty), Type::Map { key, .. } if *common.get_or_insert(key) == key);
                match program.all_types(map.ty, is_map) {
                    true => self.assign(key, common?, "argument to delete"),
                    false => self.invalid_argument(map, "is not a map"),
                }
            }
            (Builtin::Panic, [x]) => self.assign(x, TypeId::ANY, "argument to panic"),
            (_, args) => args
                .iter_mut()
                .try_for_each(|x| self.assign_or_infer(x, None, "argument to built-in print").map(drop)),
        }
    }

    fn make(&mut self, call: &'a Expr, syntax: &'a Expr, sizes: &'a [Expr]) -> Option<Operand<'a>> {
        let ty = self.var_type(syntax);
        let fewest = match self.program.core(ty) {
            Some(Type::Slice(_)) => 1,
            Some(Type::Map { .. } | Type::Chan { .. }) => 0,
            Some(Type::Basic(BasicKind::Invalid)) => return None,
            _ => {
                return error!(
                    self,
                    syntax.span,
                    "invalid argument: cannot make {}; type must be slice, map, or channel",
                    self.show(ty)
                );
            }
        };
        if !(fewest..=fewest + 1).contains(&sizes.len()) {
            let (source, found) = (self.source(call), sizes.len() + 1);
            return error!(
                self,
                call.span,
                "invalid operation: {source} expects {} or {} arguments; found {found}",
                fewest + 1,
                fewest + 2
            );
        }
        let known: SmallVec<[u64; 2]> =
            sizes.iter().filter_map(|size| self.index_value(size, None).flatten()).collect();
        if !known.is_sorted() {
            error!(self, sizes[0].span, "invalid argument: length and capacity swapped")
        }
        Some(Operand::value(call, ty))
    }

    fn new_call(&mut self, call: &'a Expr, arg: &'a Expr) -> Option<Operand<'a>> {
        let mut x = self.expr_or_type(arg)?;
        if x.mode == Mode::Type {
            self.defer(arg.span, deferred::Check::VarType(x.ty));
        } else {
            self.require(
                since::NEW_WITH_VALUE,
                arg.span,
                &format!("{} is not a type: new with a value", self.source(arg)),
            );
            self.assign_or_infer(&mut x, None, "argument to new")?;
        }
        Some(Operand::value(call, self.program.pointer_to(x.ty)))
    }

    fn length(
        &mut self,
        call: &'a Expr,
        builtin: Builtin,
        x: &mut Operand<'a>,
        has_call: bool,
    ) -> Option<Operand<'a>> {
        let (program, is_len) = (self.program, builtin == Builtin::Len);
        let applies = program.all_types(x.ty, |ty| match program.under(ty) {
            Type::Basic(kind) => is_len && kind.is_string(),
            Type::Map { .. } => is_len,
            Type::Slice(_) | Type::Chan { .. } => true,
            _ => program.array_behind(ty).is_some(),
        });
        if !applies {
            return self.invalid_argument(x, &format!("for built-in {}", builtin.name()));
        }
        self.default_type(x)?;
        let of_array = program.array_behind(x.ty).filter(|_| !has_call).map(|(len, _)| len);
        Some(match x.value.as_bytes().map(|bytes| bytes.len() as u64).or(of_array) {
            Some(len) => Operand::constant(call, TypeId::INT, Value::Int(len.into())),
            None => Operand::value(call, TypeId::INT),
        })
    }

    fn append(
        &mut self,
        call: &Expr,
        slice: &Operand,
        rest: &mut [Operand<'a>],
        spread: bool,
    ) -> Option<TypeId> {
        let program = self.program;
        let Some(&Type::Slice(elem)) = program.core(slice.ty) else {
            return self.invalid_argument(slice, "is not a slice");
        };
        match rest {
            _ if !spread => rest.iter_mut().for_each(|x| _ = self.assign(x, elem, "argument to append")),
            [x] if elem == TypeId::BYTE && program.core_string(x.ty.defaulted()) == Some(TypeId::STRING) => {
                self.default_type(x)?
            }
            [x] => self.assign(x, program.slice_of(elem), "argument to append")?,
            _ => return error!(self, call.span, "append with ... needs exactly two arguments"),
        }
        Some(slice.ty)
    }

    fn copy(&mut self, to: &Operand, from: &mut Operand<'a>) -> Option<TypeId> {
        let program = self.program;
        self.default_type(from)?;
        let Some(&Type::Slice(elem)) = program.core(to.ty) else {
            return self.invalid_argument(to, "is not a slice");
        };
        let source_elem = match program.core_string(from.ty).map(|core| program.ty(core)) {
            Some(Type::Basic(BasicKind::String)) => TypeId::BYTE,
            Some(&Type::Slice(elem)) => elem,
            _ => return self.invalid_argument(from, "is not a slice"),
        };
        if elem != source_elem {
            return self
                .invalid_argument(to, &format!("and {} have different element types", self.describe(from)));
        }
        Some(TypeId::INT)
    }

    fn complex(&mut self, call: &'a Expr, x: &mut Operand<'a>, y: &mut Operand<'a>) -> Option<Operand<'a>> {
        let is_constant = x.is_constant() && y.is_constant();
        if x.ty.is_untyped() && y.ty.is_untyped() {
            let part = if is_constant { TypeId::UNTYPED_FLOAT } else { TypeId::FLOAT64 };
            for z in [&mut *x, &mut *y] {
                if is_constant && z.value.is_real() {
                    (z.ty, z.value) = (part, z.value.real());
                }
                self.convert_untyped(z, part)?;
            }
        }
        self.match_types(x, "and", y)?;
        let ty = match self.program.basic(x.ty) {
            _ if x.ty != y.ty => return self.mismatched(x, "and", y),
            Some(BasicKind::Float32) => TypeId::COMPLEX64,
            Some(BasicKind::Float64) => TypeId::COMPLEX128,
            Some(BasicKind::UntypedFloat) => TypeId::UNTYPED_COMPLEX,
            _ => return self.invalid_argument(x, "is not floating-point"),
        };
        Some(if is_constant {
            Operand::constant(call, ty, Value::complex(&x.value, &y.value))
        } else {
            Operand::value(call, ty)
        })
    }

    fn complex_part(&mut self, call: &'a Expr, builtin: Builtin, x: &mut Operand<'a>) -> Option<Operand<'a>> {
        self.convert_untyped(x, if x.is_constant() { TypeId::UNTYPED_COMPLEX } else { TypeId::COMPLEX128 })?;
        let ty = match self.program.basic(x.ty) {
            Some(BasicKind::Complex64) => TypeId::FLOAT32,
            Some(BasicKind::Complex128) => TypeId::FLOAT64,
            Some(BasicKind::UntypedComplex) => TypeId::UNTYPED_FLOAT,
            _ => return self.invalid_argument(x, "is not complex"),
        };
        let part = if builtin == Builtin::Real { Value::real } else { Value::imag };
        Some(if x.is_constant() {
            Operand::constant(call, ty, part(&x.value))
        } else {
            Operand::value(call, ty)
        })
    }

    fn extremum(
        &mut self,
        call: &'a Expr,
        builtin: Builtin,
        args: &mut [Operand<'a>],
    ) -> Option<Operand<'a>> {
        if let Some(x) = args.iter().find(|x| !self.program.all_basic(x.ty, BasicKind::is_ordered)) {
            return self.invalid_argument(x, "cannot be ordered");
        }
        let is_constant = args.iter().all(Operand::is_constant);
        let mut leader =
            args.iter().min_by_key(|x| x.ty.is_untyped().then_some(std::cmp::Reverse(x.ty.0)))?.clone();
        if !is_constant {
            leader.ty = leader.ty.defaulted();
        }
        for x in args.iter_mut() {
            self.match_types(&mut leader, "and", x)?;
            if x.ty != leader.ty {
                return self.mismatched(x, "and", &leader);
            }
        }
        let beats = if builtin == Builtin::Min { BinaryOp::Lt } else { BinaryOp::Gt };
        let best = args
            .iter()
            .map(|x| &x.value)
            .reduce(|best, next| if next.satisfies(beats, best) { next } else { best })?;
        Some(if is_constant {
            Operand::constant(call, leader.ty, best.clone())
        } else {
            Operand::value(call, leader.ty)
        })
    }
}
