//! The operations by which a replacement asks about the rules, and declares what the C# that it stands for
//! allocates. They are expanded here, so that the rules reprice them like any other site.

use smallvec::smallvec;
use zhbox_frontend::ast::Expr;

use crate::Rule;
use crate::lower::builder::{boolean, type_word};
use crate::lower::{Lowerer, Values};
use crate::mir::{Amount, Object, Op};
use crate::module::INTRINSICS;

impl<'p> Lowerer<'_, 'p> {
    /// Expands a call if it is a model operation.
    pub(super) fn model_operation(&mut self, func: &'p Expr, args: &'p [Expr]) -> Option<Values> {
        let (program, info) = (self.program, self.info());
        let callee = program.object(info.named_object(func)?);
        if callee.func().is_none() || program.package(callee.package?).path != INTRINSICS {
            return None;
        }
        let ty = info
            .instance(func.id)
            .and_then(|instance| instance.type_args.first())
            .map(|&ty| self.concrete(ty));
        let constant = |index: usize| info.constant(args.get(index)?.id);
        let name = || constant(0)?.as_bytes().map(String::from_utf8_lossy);
        let one = |value| Some(smallvec![value]);
        let (object, amount) = match callee.name.as_str() {
            "TypeFor" => return one(type_word(ty?)),
            "Rule" if name()? == "go" => return one(boolean(self.module.rules.is_go())),
            "Rule" => return one(boolean(self.has(Rule::named(&name()?)?))),
            "ChargeBox" => (Object::Box(ty?), Amount::One),
            "ChargeFieldBox" => (Object::FieldBox(ty?), Amount::One),
            "ChargeElementBox" => (Object::ElementBox(ty?), Amount::One),
            "ChargeDelegate" => (Object::Delegate, Amount::One),
            "ChargeBacking" => {
                let backing = Object::Backing { element: ty?, counted: constant(1)?.as_bool()? };
                (backing, Amount::Elements(self.operand(&args[0])))
            }
            "ChargeText" => (Object::Text { counted: true }, Amount::Elements(self.operand(&args[0]))),
            "ChargeBoxed" => {
                (Object::Boxed { ty: None, counted: false }, Amount::Dynamic(self.operand(&args[0])))
            }
            "ChargeClass" => (Object::class(&name()?, &[]), Amount::One),
            "ChargeClassOf" => (Object::class(&name()?, &[ty?]), Amount::One),
            "ChargeClassFor" => (Object::class(&name()?, &[]), Amount::Dynamic(self.operand(&args[1]))),
            "ChargeOpaque" => (Object::Opaque(name()?.into()), Amount::One),
            _ => return None,
        };
        if !self.module.rules.is_go() {
            let site = self.site(object, None);
            self.emit(Op::Alloc(site, amount));
        }
        Some(Values::new())
    }
}
