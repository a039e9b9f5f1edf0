//! Objects, functions and initialisers. Asking about one has the checker work out what is not yet known.

use std::sync::OnceLock;

use crate::ast::visit::{self, Node};
use crate::ast::{Decl, Ident, StmtKind};
use crate::check::{self, Task};
use crate::object::{Declaration, FuncHeader, Site};
use crate::*;

impl Program {
    /// What an id stands for.
    #[inline]
    pub fn object(&self, object: ObjectId) -> &Object {
        self.objects.get(object.0)
    }

    pub(crate) fn declaration(&self, object: ObjectId) -> &Declaration {
        self.declarations.get(self.object(object).decl)
    }

    /// Adds an object. Those without a declaration of their own share an empty one.
    pub(crate) fn new_object(
        &self,
        name: Ident,
        kind: ObjectKind,
        package: Option<PackageId>,
        declaration: Option<Declaration>,
    ) -> ObjectId {
        let decl = declaration.map_or(0, |declaration| self.declarations.push(declaration));
        let object = Object { name: name.name, kind, package, span: name.span, ty: OnceLock::new(), decl };
        ObjectId(self.objects.push(object))
    }

    /// Gives an object its type, unless it has one.
    pub(crate) fn set_type(&self, object: ObjectId, ty: TypeId) {
        _ = self.object(object).ty.set(ty);
    }

    /// The content of `cell`, after having `task` done on `object` if it is empty. It stays empty on a cycle.
    #[inline]
    fn demand<'a, T>(&self, cell: &'a OnceLock<T>, object: ObjectId, task: Task) -> Option<&'a T> {
        cell.get().or_else(|| {
            check::resolve(self, object, task);
            cell.get()
        })
    }

    /// The type of a constant, variable or function, or the type that a name denotes. A generic function or
    /// type is given in terms of its own type parameters.
    #[inline]
    pub fn object_type(&self, object: ObjectId) -> TypeId {
        self.demand(&self.object(object).ty, object, Task::Declaration).copied().unwrap_or_default()
    }

    pub(crate) fn declared_underlying(&self, name: ObjectId) -> TypeId {
        self.demand(&self.declaration(name).definition, name, Task::Declaration).copied().unwrap_or_default()
    }

    /// A type parameter's constraint as written, which need not be an interface.
    pub(crate) fn written_constraint(&self, param: ObjectId) -> TypeId {
        let Declaration { definition, owner, .. } = self.declaration(param);
        let written =
            owner.map_or(definition.get(), |owner| self.demand(definition, owner, Task::Constraints));
        written.copied().unwrap_or(TypeId::ANY)
    }

    /// The value of a constant.
    pub fn const_value(&self, object: ObjectId) -> Option<&Value> {
        self.object_type(object);
        self.declaration(object).value.get()
    }

    /// The type parameters that a generic type declares.
    pub fn type_params(&self, name: ObjectId) -> &[TypeId] {
        self.declaration(name).own_type_params()
    }

    /// Whether the object is declared at package level. Methods are not.
    pub fn is_package_level(&self, object: ObjectId) -> bool {
        let is_method = |func| self.func_decl(func).receiver.is_some();
        self.declaration(object).site.is_some() && !self.object(object).func().is_some_and(is_method)
    }

    pub(crate) fn decl_at(&self, site: Site) -> &Decl {
        &self.file_ast(site.file).decls[site.decl as usize]
    }

    fn var_spec_at(&self, site: Site) -> Option<&ast::ValueSpec> {
        if let Decl::Var(specs) = self.decl_at(site) { specs.get(site.spec as usize) } else { None }
    }

    /// The specification of a package-level variable, which has its directives.
    pub fn var_spec(&self, var: ObjectId) -> Option<&ast::ValueSpec> {
        self.var_spec_at(self.declaration(var).site?)
    }

    /// The specification of a type that is declared at package level.
    pub fn type_spec(&self, name: ObjectId) -> Option<&ast::TypeSpec> {
        let site = self.declaration(name).site?;
        if let Decl::Type(specs) = self.decl_at(site) { specs.get(site.spec as usize) } else { None }
    }

    /// The type that `T` or `pkg.T` names in a package-level declaration.
    pub fn named_type(&self, expr: &ast::Expr) -> Option<TypeId> {
        let package = self.file_package(expr.span.file);
        let object = match &expr.unparen().kind {
            ast::ExprKind::Ident(ident) => match self.lookup(package, ident.name.as_str()) {
                None if ident.name.as_str() == "error" => return Some(TypeId::ERROR),
                declared => declared,
            },
            ast::ExprKind::Selector { base, name } => {
                let (qualifier, imported) = (base.as_ident()?.name, &self.package(package).imports);
                self.file_ast(expr.span.file).imports.iter().find_map(|import| {
                    let from = *imported.get(&import.path)?;
                    let known_as = import.name.map_or_else(|| self.package_name(from), |name| name.name);
                    self.lookup(from, name.name.as_str()).filter(|_| known_as == qualifier)
                })
            }
            _ => None,
        };
        object.map(|object| self.object_type(object))
    }

    /// What an id stands for.
    pub fn func(&self, func: FuncId) -> &Func {
        self.funcs.get(func.0)
    }

    /// The syntax of a function, without its body.
    pub fn func_decl(&self, func: FuncId) -> &ast::FuncDecl {
        let Decl::Func(decl) = self.decl_at(self.func(func).site) else { unreachable!("a function's site") };
        decl
    }

    /// The type, receiver and type parameters of a function.
    pub fn func_header(&self, func: FuncId) -> &FuncHeader {
        static CYCLIC: std::sync::LazyLock<FuncHeader> = std::sync::LazyLock::new(FuncHeader::default);
        let func = self.func(func);
        self.demand(&func.header, func.object, Task::Declaration).unwrap_or_else(|| &CYCLIC)
    }

    /// `F`, `T.M` or `(*T).M`, without the package.
    pub fn func_name(&self, func: FuncId) -> String {
        let name = self.func(func).name;
        let receiver = self.func_header(func).receiver.map(|receiver| self.strip_pointer(receiver));
        match receiver.and_then(|(base, is_pointer)| Some((self.type_name(base)?, is_pointer))) {
            Some((base, true)) => format!("(*{base}).{name}"),
            Some((base, false)) => format!("{base}.{name}"),
            None => name.to_string(),
        }
    }

    /// A function's body, parsed and checked if need be.
    pub fn body(&self, func: FuncId) -> &Body {
        self.func(func).body.get_or_init(|| Box::new(check::body(self, func)))
    }

    /// The function of a replacement file that takes over this one's body.
    pub fn replacement_of(&self, real: FuncId) -> Option<FuncId> {
        self.func(real).replacement.get().copied()
    }

    /// Whether the function is declared in a replacement file.
    pub fn is_replacement(&self, func: FuncId) -> bool {
        self.file(self.func(func).file).is_replacement
    }

    /// What an id stands for.
    pub fn initializer(&self, init: InitId) -> &Initializer {
        self.inits.get(init.0)
    }

    /// The initialiser of a package-level variable.
    pub fn initializer_of(&self, var: ObjectId) -> Option<InitId> {
        self.declaration(var).initializer.get().copied()
    }

    /// An initialiser's expression.
    pub fn init_expr(&self, init: InitId) -> &ast::Expr {
        let site = self.initializer(init).site;
        &self.var_spec_at(site).expect("an initialiser's site").values[site.item as usize]
    }

    fn checked_initializer(&self, init: InitId) -> &(Info, Vec<Diagnostic>) {
        self.initializer(init).checked.get_or_init(|| check::initializer(self, init))
    }

    /// The side tables of an initialiser, checked if need be.
    pub fn init_info(&self, init: InitId) -> &Info {
        &self.checked_initializer(init).0
    }

    /// The errors in an initialiser, other than those that [`Program::diagnostics`] has.
    pub fn init_diagnostics(&self, init: InitId) -> &[Diagnostic] {
        &self.checked_initializer(init).1
    }

    /// The number by which gc tells a type declared in a function from others of its name. It counts such
    /// types through the package, from 1.
    pub(crate) fn local_type_number(&self, name: ObjectId) -> Option<usize> {
        let object = self.object(name);
        let package = object.package.filter(|_| !self.is_package_level(name))?;
        let spans = self.packages[package.index()].local_types.get_or_init(|| {
            let mut spans = Vec::new();
            let mut collect = |node: Node| {
                if let Node::Stmt(ast::Stmt { kind: StmtKind::Decl(Decl::Type(specs)), .. }) = node {
                    spans.extend(specs.iter().filter(|spec| !spec.is_alias).map(|spec| spec.name.span));
                }
                true
            };
            self.package_funcs(package)
                .iter()
                .for_each(|&f| visit::walk_block(&self.body(f).block, &mut collect));
            self.initializers(package)
                .iter()
                .for_each(|&i| visit::walk(Node::Expr(self.init_expr(i)), &mut collect));
            spans.sort();
            spans
        });
        spans.binary_search(&object.span).ok().map(|index| index + 1)
    }
}
