//! Functions: their headers, their bodies, and function literals.

use super::deferred::Check;
use super::*;
use crate::ast::visit::Node;
use crate::ast::{Block, FuncDecl, FuncLit, FuncType};
use crate::object::FuncHeader;
use crate::parser::parse_body;

/// The function whose statements are being checked.
#[derive(Default)]
pub(super) struct Context<'a> {
    pub result_types: &'a [TypeId],
    pub results: Vec<ObjectId>,
    pub jumps: jumps::Jumps,
}

/// Parses and checks a function's body.
pub(crate) fn body(program: &Program, func: FuncId) -> Body {
    let (decl, header, file) = (program.func_decl(func), program.func_header(func), program.func(func).file);
    let mut checker = Checker::new(program, file);
    let mut block = Block { span: decl.name.span, stmts: Vec::new() };
    let mut is_whole = false;
    if let Some(span) = decl.body {
        let (parsed, node_count) = parse_body(&program.file(file).text, span, decl.header_nodes);
        checker.info.nodes = vec![NodeInfo::default(); node_count as usize];
        (block, checker.diagnostics, is_whole) = (parsed.tree, parsed.errors, !parsed.is_partial);
    }
    checker.type_params = &header.type_params;
    let vars = checker.with_type_params(&header.type_params, |checker| {
        let receiver = decl.receiver.as_ref().map(|field| {
            checker.declare_params(
                std::slice::from_ref(field),
                &[header.receiver.unwrap_or_default()],
                VarKind::Receiver,
            )[0]
        });
        FuncVars { receiver, ..checker.func_body(&decl.ty, header.ty, is_whole.then_some(&block)) }
    });
    checker.report_unused(block.stmts.iter().map(Node::Stmt));
    let (info, diagnostics) = checker.finish();
    Body { block, info, vars, diagnostics }
}

impl<'a> Checker<'a> {
    pub(super) fn define_func(&mut self, object: ObjectId, decl: &'a FuncDecl) {
        let program = self.program;
        let func = program.object(object).func().expect("a function's object");
        let receiver = decl.receiver.as_ref().map(|field| &field.ty);
        let generic_receiver = receiver.and_then(split_generic_receiver);
        let names: Vec<Ident> = match generic_receiver {
            Some((_, _, params)) => params.iter().map(|param| self.receiver_param_name(param)).collect(),
            None => decl::names(&decl.type_params).collect(),
        };
        let new_param = |(index, name)| decl::new_type_param(program, self.package, name, index, None);
        let type_params: Box<[TypeId]> = names.into_iter().enumerate().map(new_param).collect();
        // The base is looked up first, since a parameter may have its name.
        let instance = generic_receiver.map(|(is_pointer, base, _)| {
            let instance = self.generic_receiver(base, &type_params).unwrap_or_default();
            if is_pointer { program.pointer_to(instance) } else { instance }
        });
        let (receiver_type, ty) = self.with_type_params(&type_params, |checker| {
            checker.constrain(&type_params, &decl.type_params);
            (instance.or_else(|| receiver.map(|ty| checker.ty(ty))), checker.signature(&decl.ty))
        });
        if let Some((expr, ty)) = receiver.zip(receiver_type) {
            self.defer(expr.span, Check::Receiver { ty, declares_params: instance.is_some() });
        }
        self.special_function(decl);
        if let Some(replacement) = program.replacement_of(func) {
            self.defer(decl.name.span, Check::Replacement { real: func, replacement });
        }
        program.set_type(object, ty);
        _ = program.func(func).header.set(FuncHeader { ty, receiver: receiver_type, type_params });
    }

    fn receiver_param_name(&mut self, param: &Expr) -> Ident {
        param.as_ident().copied().unwrap_or_else(|| {
            let () = error!(
                self,
                param.span,
                "receiver type parameter {} must be an identifier",
                self.source(param)
            );
            Ident { id: param.id, span: param.span, name: Symbol::BLANK }
        })
    }

    /// `base[params]`, where the receiver declares `params`. They get the constraints of the base's own.
    fn generic_receiver(&mut self, base: &'a Expr, params: &[TypeId]) -> Option<TypeId> {
        let program = self.program;
        let x = self.raw_expr(base, None)?;
        let Some(name) = x.generic.filter(|_| x.mode == Mode::Type).map(|generic| generic.object) else {
            return error!(self, base.span, "{} is not a generic type", self.source(base));
        };
        let declared = program.type_params(name);
        if !matches!(program.ty(x.ty), Type::Named(named) if named.object == name) {
            return error!(
                self,
                base.span,
                "cannot define new methods on generic alias type {}",
                self.source(base)
            );
        }
        if declared.len() != params.len() {
            let count = plural(params.len(), "type parameter");
            return error!(
                self,
                base.span,
                "receiver declares {count}, but receiver base type declares {}",
                declared.len()
            );
        }
        for (&param, &original) in params.iter().zip(declared) {
            self.set_constraint(
                param,
                program.subst(program.written_constraint(self.param_object(original)), params),
            );
        }
        self.note_flows(base.span, params, declared);
        self.note_flows(base.span, declared, params);
        Some(program.instantiate(name, params))
    }

    /// Checks what is demanded of `init`, of `main` and of a function without a body.
    fn special_function(&mut self, decl: &FuncDecl) {
        let (program, Ident { name, span, .. }) = (self.program, decl.name);
        let is_main = name == Symbol::MAIN && program.package_name(self.package) == Symbol::MAIN;
        let is_entry = decl.receiver.is_none() && (name == Symbol::INIT || is_main);
        if is_entry && !decl.type_params.is_empty() {
            error!(self, span, "func {name} must have no type parameters")
        }
        if is_entry && !(decl.ty.params.is_empty() && decl.ty.results.is_empty()) {
            error!(self, span, "func {name} must have no arguments and no return values")
        }
        if decl.body.is_some()
            || program.file(self.file).is_replacement
            || program.package(self.package).is_std
        {
            return;
        }
        let files = program.package_files(self.package).iter();
        let is_linked =
            || files.flat_map(|&file| &program.file_ast(file).linknames).any(|link| link.local == name);
        if !decl.type_params.is_empty() {
            error!(self, span, "generic function is missing function body")
        } else if is_entry && !is_main || program.options.require_bodies && !name.is_blank() && !is_linked() {
            error!(self, span, "missing function body")
        }
    }

    pub(super) fn func_lit(&mut self, expr: &'a Expr, lit: &'a FuncLit) -> Option<Operand<'a>> {
        let ty = self.signature(&lit.ty);
        if self.func_lits == FuncLits::Check {
            let had_call = self.has_call_or_receive;
            let vars = self.in_block(|checker| checker.func_body(&lit.ty, ty, Some(&lit.body)));
            self.has_call_or_receive = had_call;
            self.node_mut(expr.id).link = Link::FuncVars(self.info.func_vars.len() as u32);
            self.info.func_vars.push(vars);
        } else {
            self.func_lits = FuncLits::Skipped;
        }
        Some(Operand::value(expr, ty))
    }

    /// Declares a function's variables in the innermost block, and checks its statements there.
    fn func_body(&mut self, syntax: &FuncType, ty: TypeId, block: Option<&'a Block>) -> FuncVars {
        let Some(signature) = self.program.signature(ty) else { return FuncVars::default() };
        let params = self.declare_params(&syntax.params, &signature.params, VarKind::Param);
        let results = self.declare_params(&syntax.results, &signature.results, VarKind::Result);
        let context = Context { result_types: &signature.results, results, jumps: Default::default() };
        let outer = std::mem::replace(&mut self.func, context);
        if let Some(block) = block {
            if !self.stmts(&block.stmts, None) && !signature.results.is_empty() {
                error!(self, block.span.last_byte(), "missing return")
            }
            self.resolve_labels();
        }
        FuncVars { receiver: None, params, results: std::mem::replace(&mut self.func, outer).results }
    }

    fn declare_params(&mut self, fields: &[ast::Field], types: &[TypeId], kind: VarKind) -> Vec<ObjectId> {
        let names = fields.iter().flat_map(|field| {
            let unnamed = Ident { id: field.ty.id, span: field.ty.span, name: Symbol::EMPTY };
            field.names.iter().copied().chain(field.names.is_empty().then_some(unnamed))
        });
        let declare = |(name, &ty)| {
            let var = self.new_var(name, kind, ty);
            self.bind(var);
            var
        };
        names.zip(types).map(declare).collect()
    }
}

/// Splits `*T[P, Q]` into whether it is a pointer, `T`, and the parameters.
fn split_generic_receiver(ty: &Expr) -> Option<(bool, &Expr, &[Expr])> {
    let (is_pointer, named) = match &ty.unparen().kind {
        ExprKind::Star(inner) => (true, inner.unparen()),
        _ => (false, ty.unparen()),
    };
    if let ExprKind::Index { base, indices } = &named.kind { Some((is_pointer, base, indices)) } else { None }
}
