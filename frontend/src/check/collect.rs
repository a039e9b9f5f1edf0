//! Makes the objects of a package's declarations, its scope and its files' scopes, without checking types.

use hashbrown::HashMap;

use super::*;
use crate::ast::{Decl, FuncDecl, Import, ValueSpec};
use crate::object::{Methods, Site};
use crate::program::Members;

/// What an import refers to.
#[derive(Clone, Copy)]
pub(crate) enum ImportTarget {
    Unsafe,
    Package(PackageId),
}

impl ImportTarget {
    pub fn name(self, program: &Program) -> Symbol {
        match self {
            ImportTarget::Unsafe => Symbol::intern("unsafe"),
            ImportTarget::Package(package) => program.package_name(package),
        }
    }

    fn package(self) -> Option<PackageId> {
        if let ImportTarget::Package(package) = self { Some(package) } else { None }
    }
}

/// What an import refers to, or why it is wrong.
pub(crate) fn import_target(
    program: &Program,
    file: FileId,
    import: &Import,
) -> Result<ImportTarget, String> {
    match (import.path.as_str(), program.package(program.file_package(file)).imports.get(&import.path)) {
        ("unsafe", _) => Ok(ImportTarget::Unsafe),
        (_, Some(&package)) => Ok(ImportTarget::Package(package)),
        ("C", _) => Err("cgo is not supported".into()),
        (path, _) => Err(format!("could not import {path:?}")),
    }
}

/// The scope of a package, or that of `unsafe` for `None`.
pub(super) fn package_scope(
    program: &Program,
    package: Option<PackageId>,
) -> Option<&HashMap<Symbol, ObjectId>> {
    match package {
        Some(package) => program.members(package).map(|members| &members.scope),
        None => Some(&program.universe.unsafe_members),
    }
}

struct Collector<'a> {
    program: &'a Program,
    package: PackageId,
    members: Members,
    diagnostics: Vec<Diagnostic>,
}

/// Gives the package its members, its types their methods and its files their imports.
pub(super) fn collect(program: &Program, package: PackageId) {
    let mut collector = Collector { program, package, members: Members::default(), diagnostics: Vec::new() };
    let (real, replacements): (Vec<FileId>, _) =
        program.package_files(package).iter().partition(|&&file| !program.file(file).is_replacement);
    real.iter().chain(&replacements).for_each(|&file| collector.file(file));
    real.iter().chain(&replacements).for_each(|&file| collector.imports(file));
    collector.methods();
    lock(&program.packages[package.index()].diagnostics).append(&mut collector.diagnostics);
    _ = program.packages[package.index()].members.set(collector.members);
}

impl Collector<'_> {
    fn report(&mut self, span: Span, message: String) {
        self.diagnostics.push(Diagnostic::new(span, message));
    }

    fn redeclared(&mut self, span: Span, message: String, other: ObjectId) {
        let other = self.program.object(other);
        let diagnostic = Diagnostic::new(span, message);
        self.diagnostics.push(match other.span {
            Span::NONE => diagnostic,
            span => diagnostic.with_note(span, format!("other declaration of {}", other.name)),
        });
    }

    fn file(&mut self, file: FileId) {
        let (ast, expected) = (self.program.file_ast(file), self.program.package_name(self.package));
        if ast.package.name.is_blank() {
            error!(self, ast.package.span, "invalid package name _")
        } else if ast.package.name != expected && !self.program.file(file).is_replacement {
            error!(self, ast.package.span, "package {}; expected package {expected}", ast.package.name)
        }
        for (decl, index) in ast.decls.iter().zip(0..) {
            let site = |spec| Site { file, decl: index, spec, item: 0 };
            match decl {
                Decl::Const(specs) => self.constants(specs, site(0)),
                Decl::Var(specs) => specs.iter().zip(0..).for_each(|(spec, at)| self.vars(spec, site(at))),
                Decl::Type(specs) => specs.iter().zip(0..).for_each(|(spec, at)| {
                    self.declare(decl::new_type_name(self.program, self.package, spec, Some(site(at)), &[]));
                }),
                Decl::Func(func) => self.func(func, site(0)),
            }
        }
    }

    fn constants(&mut self, specs: &[ValueSpec], site: Site) {
        for (spec, value_spec) in decl::value_sources(specs).enumerate() {
            self.diagnostics.extend(decl::constant_count_error(&specs[spec], &specs[value_spec]));
            for (&name, item) in specs[spec].names.iter().zip(0..) {
                let site = Some(Site { spec: spec as u32, item, ..site });
                let declaration =
                    Declaration { site, value_spec: value_spec as u32, ..Declaration::default() };
                self.declare(self.program.new_object(
                    name,
                    ObjectKind::Const,
                    Some(self.package),
                    Some(declaration),
                ));
            }
        }
    }

    fn vars(&mut self, spec: &ValueSpec, site: Site) {
        let (program, package) = (self.program, self.package);
        let new_var = |(&name, item)| {
            let declaration = Declaration { site: Some(Site { item, ..site }), ..Declaration::default() };
            program.new_object(name, ObjectKind::Var(VarKind::Global), Some(package), Some(declaration))
        };
        let vars: SmallVec<[ObjectId; 4]> = spec.names.iter().zip(0..).map(new_var).collect();
        vars.iter().for_each(|&var| self.declare(var));
        let vars_per_value = match spec.values.len() {
            0 => return,
            1 => vars.len(),
            count if count == vars.len() => 1,
            count => return self.report(spec.span, assign::mismatch(vars.len(), &plural(count, "value"))),
        };
        for (vars, item) in vars.chunks(vars_per_value).zip(0..) {
            let (file, site, checked) = (site.file, Site { item, ..site }, Default::default());
            let init =
                InitId(program.inits.push(Initializer { vars: vars.to_vec(), package, file, site, checked }));
            vars.iter().for_each(|&var| _ = program.declaration(var).initializer.set(init));
            self.members.initializers.push(init);
        }
    }

    fn func(&mut self, decl: &FuncDecl, site: Site) {
        let (program, package, name) = (self.program, self.package, decl.name.name);
        let func = FuncId(program.funcs.push_with(|id| {
            let declaration = Some(Declaration { site: Some(site), ..Declaration::default() });
            let object =
                program.new_object(decl.name, ObjectKind::Func(FuncId(id)), Some(package), declaration);
            let (header, body, replacement) = Default::default();
            Func { object, name, package, file: site.file, site, header, body, replacement }
        }));
        self.members.funcs.push(func);
        match decl.receiver {
            Some(_) => {}
            None if name == Symbol::INIT => self.members.init_funcs.push(func),
            None => self.declare(program.func(func).object),
        }
    }

    fn declare(&mut self, id: ObjectId) {
        let object @ &Object { name, span, .. } = self.program.object(id);
        let is_main = name == Symbol::MAIN && self.program.package_name(self.package) == Symbol::MAIN;
        if object.func().is_none() {
            self.members.objects.push(id);
            if name == Symbol::INIT || is_main {
                return error!(self, span, "cannot declare {name} - must be func");
            }
        }
        if name.is_blank() {
            return;
        }
        let first = *self.members.scope.entry(name).or_insert(id);
        if first != id && !self.replaces(id, first) {
            self.redeclared(span, format!("{name} redeclared in this block"), first);
        }
    }

    /// Lets `new` take over the body of `old`, if it is a replacement for a real function.
    fn replaces(&self, new: ObjectId, old: ObjectId) -> bool {
        let program = self.program;
        let (Some(new), Some(old)) = (program.object(new).func(), program.object(old).func()) else {
            return false;
        };
        program.is_replacement(new)
            && !program.is_replacement(old)
            && program.func(old).replacement.set(new).is_ok()
    }

    fn imports(&mut self, file: FileId) {
        let program = self.program;
        let mut imported = HashMap::new();
        for (index, import) in program.file_ast(file).imports.iter().enumerate() {
            for (name, object) in self.imported_names(file, import) {
                let span = import.name.map_or(import.span, |name| name.span);
                let (first, first_index) = *imported.entry(name).or_insert((object, index));
                if first_index != index {
                    self.redeclared(span, format!("{name} redeclared in this block"), first);
                } else if let Some(&member) = self.members.scope.get(&name) {
                    let message = format!("{name} already declared through import of {:?}", import.path);
                    self.redeclared(program.object(member).span, message, object);
                }
            }
        }
        _ = program.files[file.index()].imported.set(imported);
    }

    fn imported_names(&mut self, file: FileId, import: &Import) -> Vec<(Symbol, ObjectId)> {
        let program = self.program;
        let target =
            import_target(program, file, import).map_err(|problem| self.report(import.span, problem)).ok();
        let guess = || Symbol::intern(import.path.rsplit('/').next().unwrap_or_default());
        let name = target.map_or_else(guess, |target| target.name(program));
        let ident = import.name.unwrap_or(Ident { id: NodeId(0), span: import.span, name });
        match ident.name {
            Symbol::BLANK => Vec::new(),
            Symbol::INIT => {
                self.report(ident.span, "cannot import package as init - init must be a func".into());
                Vec::new()
            }
            Symbol::DOT => {
                let scope =
                    target.and_then(|target| package_scope(program, target.package())).into_iter().flatten();
                scope.filter(|(name, _)| name.is_exported()).map(|(&name, &object)| (name, object)).collect()
            }
            name => {
                // A failed import becomes a constant without a type, about whose uses nothing is said.
                let kind =
                    target.map_or(ObjectKind::Const, |target| ObjectKind::PackageName(target.package()));
                let object = program.new_object(ident, kind, Some(self.package), None);
                program.set_type(object, TypeId::INVALID);
                vec![(name, object)]
            }
        }
    }

    fn methods(&mut self) {
        let program = self.program;
        let mut by_type: HashMap<ObjectId, Methods> = HashMap::new();
        for func in self.members.funcs.clone() {
            let FuncDecl { receiver, name, .. } = program.func_decl(func);
            let base = receiver.as_ref().and_then(|receiver| self.receiver_base(&receiver.ty));
            let Some(base) = base.filter(|_| !name.name.is_blank()) else { continue };
            let methods = by_type.entry(base).or_default();
            let first = program.func(*methods.by_name.entry(name.name).or_insert(func)).object;
            if first == program.func(func).object {
                methods.in_order.push(func);
            } else if !self.replaces(program.func(func).object, first) {
                let message = format!("method {}.{} already declared", program.object(base).name, name.name);
                self.redeclared(name.span, message, first);
            }
        }
        by_type
            .into_iter()
            .for_each(|(base, methods)| _ = program.declaration(base).methods.set(Box::new(methods)));
    }

    /// The defined type that a receiver's type names, through any aliases.
    fn receiver_base(&self, receiver: &Expr) -> Option<ObjectId> {
        let mut ty = receiver;
        // A cycle of aliases is reported when they are resolved.
        for _ in 0..limits::MAX_DECLARATION_DEPTH {
            ty = match &ty.kind {
                ExprKind::Paren(inner) | ExprKind::Star(inner) | ExprKind::Index { base: inner, .. } => inner,
                ExprKind::Ident(ident) => {
                    let object = *self.members.scope.get(&ident.name)?;
                    let site = self.program.declaration(object).site?;
                    let Decl::Type(specs) = self.program.decl_at(site) else { return None };
                    match &specs[site.spec as usize] {
                        spec if spec.is_alias => &spec.ty,
                        _ => return Some(object),
                    }
                }
                _ => return None,
            };
        }
        None
    }
}
