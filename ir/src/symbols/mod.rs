//! A program's functions, globals and sites, each named when first asked for.

mod lazy;
mod link;
mod names;
mod tables;

use std::sync::atomic::Ordering;
use std::sync::{Arc, OnceLock};

use hashbrown::HashMap;
use zhbox_frontend::types::{Member, MemberKind};
use zhbox_frontend::{FuncId, InitId, ObjectId, PackageId, Program, Symbol, TypeId};

use self::tables::{Code, FuncData};
pub(crate) use self::tables::{Lowered, Tables};
use crate::layout::{Layouts, WORD};
use crate::mir::{Func, FuncInfo, Function, Global, GlobalData, Selector, Site, SiteData};
use crate::plan::Twin;
use crate::rules::Memo;

/// The import path of the package that holds the VM's intrinsics and the model operations.
pub const INTRINSICS: &str = "internal/zhbox";

/// Says whether go2cs writes a function's C# by hand.
pub(crate) type HandOwned<'p> = Box<dyn Fn(FuncId) -> bool + 'p>;

/// What the ids in a [module](crate::Module) stand for.
pub struct Symbols<'p> {
    pub program: &'p Program,
    pub layouts: Layouts<'p>,
    is_hand_owned: HandOwned<'p>,
    /// The code of each function that is not nested, once it has been asked for.
    functions: HashMap<Func, Arc<Function>>,
    /// They come after `functions`, so as to be the last to let go of any.
    tables: Arc<Tables>,
    links: Arc<link::Links>,
}

/// What a function is lowered from, when that is put off until it is needed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Origin {
    Declared(FuncId, Box<[TypeId]>),
    /// The same, drawing on its caller's slots.
    Twin(Arc<Twin>, Box<[TypeId]>),
    /// One expression that initialises globals.
    Initializer(InitId),
    /// Gives a global without an initialiser the arrays or embedded files that it starts with.
    Preset(ObjectId),
    /// A package's initialisers and `init` functions.
    Package(PackageId),
    /// The initialisation of every package but `runtime` and its imports.
    Packages,
    Entry(PackageId),
    /// A method of a type, with the receiver as an interface's data word or as a value.
    Method {
        ty: TypeId,
        selector: Selector,
        from_interface: bool,
    },
}

/// Something that a run notes for itself.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Flag {
    /// The call of this function that is under way has been inlined into a loop.
    InLoop(FuncId),
    /// Some key of this type may have had the hash of another.
    Collides(TypeId),
    /// This package, which waits for its first use, has had that.
    Started(PackageId),
}

/// A method that C# gives every type. It only charges for what that allocates, and no Go source can name it.
#[derive(Clone, Copy)]
pub(crate) enum Hidden {
    /// It takes an `any` that holds the same type.
    Equals,
    Hash,
}

impl Hidden {
    fn name(self) -> &'static str {
        match self {
            Hidden::Equals => "operator ==",
            Hidden::Hash => "hash code",
        }
    }
}

impl<'p> Symbols<'p> {
    pub(crate) fn new(
        program: &'p Program,
        layouts: Layouts<'p>,
        is_hand_owned: HandOwned<'p>,
        tables: Arc<Tables>,
    ) -> Self {
        let links = program.analysis(|program| Arc::new(link::Links::new(program)));
        Symbols { program, layouts, is_hand_owned, tables, functions: HashMap::new(), links }
    }

    pub(crate) fn tables(&self) -> Arc<Tables> {
        self.tables.clone()
    }

    /// Takes ids from these tables. None may have been given out yet.
    pub(crate) fn use_tables(&mut self, tables: Arc<Tables>) {
        self.tables = tables;
    }

    /// The function that runs a program: it initialises every package, then calls `main.main`.
    pub fn entry(&mut self, main: PackageId) -> Func {
        self.intern(Origin::Entry(main))
    }

    /// A function's code, or else what it is to be lowered from, and the versions that it has.
    pub(crate) fn lowered(&self, func: Func) -> Result<Arc<Function>, (Origin, Arc<Memo<Lowered>>)> {
        match &self.tables.funcs[func].code {
            Code::Nested(function) => Ok(function.get().expect("it is lowered with its parent").clone()),
            Code::Lazy(origin, versions) => {
                self.functions.get(&func).cloned().ok_or_else(|| (origin.clone(), versions.clone()))
            }
        }
    }

    fn origin(&self, func: Func) -> Option<&Origin> {
        match &self.tables.funcs[func].code {
            Code::Lazy(origin, _) => Some(origin),
            Code::Nested(_) => None,
        }
    }

    /// A declared function or method with these type arguments.
    pub fn declared(&mut self, func: FuncId, type_args: &[TypeId]) -> Func {
        self.intern(Origin::Declared(self.linked(func), type_args.into()))
    }

    /// The twin of a function, if that is the one that it was planned for.
    pub(crate) fn twin_of(&mut self, func: Func, twin: &Arc<Twin>) -> Option<Func> {
        let Some(Origin::Declared(declared, type_args)) = self.origin(func).cloned() else { return None };
        (declared == twin.func).then(|| self.intern(Origin::Twin(twin.clone(), type_args)))
    }

    /// A package's functions that are not generic, and its initialisers.
    pub fn members(&mut self, package: PackageId) -> Vec<Func> {
        let program = self.program;
        let plain = program
            .package_funcs(package)
            .iter()
            .filter(|&&func| program.func_header(func).type_params.is_empty());
        let mut members: Vec<Func> = plain.map(|&func| self.declared(func, &[])).collect();
        members
            .extend(program.initializers(package).iter().map(|&init| self.intern(Origin::Initializer(init))));
        members
    }

    /// A function of package `runtime`.
    pub fn runtime_func(&mut self, name: &str) -> Func {
        self.declared(self.support_func("runtime", name), &[])
    }

    /// The selector of a method. `package` is present only for an unexported name.
    pub fn selector(&mut self, name: Symbol, package: Option<PackageId>) -> Selector {
        *self
            .tables
            .index()
            .selectors
            .entry((name, package))
            .or_insert_with(|| self.tables.selectors.push((name, package)))
    }

    pub(crate) fn hidden_selector(&mut self, method: Hidden) -> Selector {
        self.selector(Symbol::intern(method.name()), None)
    }

    /// Whether a selector is that of a method which C# gives every type, and Go source cannot name.
    pub fn is_hidden(&self, selector: Selector) -> bool {
        self.hidden_method(selector).is_some()
    }

    pub(crate) fn hidden_method(&self, selector: Selector) -> Option<Hidden> {
        [Hidden::Equals, Hidden::Hash]
            .into_iter()
            .find(|it| it.name() == self.selector_name(selector).as_str())
    }

    /// What an interface call runs when the dynamic type is `ty`. It takes the data word, then the arguments.
    pub fn method_entry(&mut self, ty: TypeId, selector: Selector) -> Option<Func> {
        match self.is_hidden(selector) {
            true => Some(self.intern(Origin::Method { ty, selector, from_interface: true })),
            false => self.method_func(ty, selector, true),
        }
    }

    /// The method expression `ty.M`. It takes a value of `ty`, then the arguments.
    pub fn method_expression(&mut self, ty: TypeId, selector: Selector) -> Option<Func> {
        self.method_func(ty, selector, false)
    }

    /// The function for a method in the method set of `ty`: the declared one if it takes its receiver that way.
    fn method_func(&mut self, ty: TypeId, selector: Selector, from_interface: bool) -> Option<Func> {
        let member = self.method(ty, selector)?;
        if let MemberKind::Method { func, pointer_receiver } = member.kind
            && member.path.is_empty()
            && pointer_receiver == (ty != member.holder)
            && (!from_interface || self.layouts.of(ty).size == WORD && self.layouts.is_direct(ty))
        {
            return Some(self.declared(func, self.program.type_args(member.holder)));
        }
        Some(self.intern(Origin::Method { ty, selector, from_interface }))
    }

    /// What is known of a function without lowering it.
    pub fn info(&self, func: Func) -> &FuncInfo {
        &self.tables.funcs[func].info
    }

    /// Whether a function exists only because another mentions it: a literal, a wrapper or an instance.
    pub fn is_derived(&self, func: Func) -> bool {
        !matches!(self.origin(func), Some(Origin::Declared(_, type_args)) if type_args.is_empty())
    }

    /// The generic function and the type arguments of an instance.
    pub fn instance(&self, func: Func) -> Option<(FuncId, &[TypeId])> {
        let Some(Origin::Declared(generic, type_args)) = self.origin(func) else { return None };
        (!type_args.is_empty()).then_some((*generic, type_args))
    }

    /// Whether a function is lowered with the one around it: a literal, a loop's body or a wrapper of a call.
    pub fn is_nested(&self, func: Func) -> bool {
        self.origin(func).is_none()
    }

    /// What an id stands for.
    pub fn global(&self, global: Global) -> &GlobalData {
        &self.tables.globals[global]
    }

    /// What an id stands for.
    pub fn site(&self, site: Site) -> &SiteData {
        &self.tables.sites[site]
    }

    /// The name of a method, without its package.
    pub fn selector_name(&self, selector: Selector) -> Symbol {
        self.tables.selectors[selector].0
    }

    pub(crate) fn method(&self, ty: TypeId, selector: Selector) -> Option<&'p Member> {
        let (name, package) = self.tables.selectors[selector];
        self.program.method_named(ty, name, package)
    }

    /// An object that one of our own packages is known to declare.
    pub(crate) fn support(&self, package: &str, name: &str) -> ObjectId {
        let found = self.program.package_by_path(package).and_then(|id| self.program.lookup(id, name));
        found.unwrap_or_else(|| panic!("the replacements declare no {package}.{name}"))
    }

    pub(crate) fn support_func(&self, package: &str, name: &str) -> FuncId {
        self.program.object(self.support(package, name)).func().expect("the object is a function")
    }

    pub(crate) fn intern(&mut self, origin: Origin) -> Func {
        let (hand_owned, mut index) = (self.is_hand_owned(&origin), self.tables.index());
        *index.funcs[usize::from(hand_owned)].entry(origin).or_insert_with_key(|origin| {
            let (info, code) =
                (self.describe(origin, hand_owned), Code::Lazy(origin.clone(), Arc::default()));
            self.tables.funcs.push(FuncData { info, code })
        })
    }

    /// Names a function that its parent is about to [define](Symbols::define).
    pub(crate) fn reserve(&mut self, info: FuncInfo) -> Func {
        self.tables.funcs.push(FuncData { info, code: Code::Nested(OnceLock::new()) })
    }

    pub(crate) fn define(&mut self, func: Func, function: Arc<Function>) {
        match &self.tables.funcs[func].code {
            Code::Nested(code) => _ = code.set(function),
            Code::Lazy(..) => _ = self.functions.insert(func, function),
        }
    }

    pub(crate) fn add_site(&mut self, site: SiteData) -> Site {
        self.tables.sites.push(site)
    }

    /// A number from 1 on, for a site that is given a slot.
    pub(crate) fn add_slot_site(&mut self) -> u64 {
        self.tables.slot_sites.fetch_add(1, Ordering::Relaxed) + 1
    }

    /// A global of no Go variable, which starts as `false`.
    pub(crate) fn add_flag(&self) -> Global {
        self.tables.globals.push(GlobalData { name: "flag".into(), ty: TypeId::BOOL })
    }

    /// One such flag that all functions share.
    pub(crate) fn shared_flag(&mut self, name: Flag) -> Global {
        *self.tables.index().flags.entry(name).or_insert_with(|| self.add_flag())
    }

    /// The variable whose storage a package-level one uses, and that storage.
    pub(crate) fn global_of(&mut self, var: ObjectId) -> (ObjectId, Global) {
        let program = self.program;
        let var = self.links.variable(program, var);
        let global = *self.tables.index().globals.entry(var).or_insert_with(|| {
            let object = program.object(var);
            let package = object.package.map_or("", |package| program.runtime_path(package));
            self.tables
                .globals
                .push(GlobalData { name: format!("{package}.{}", object.name), ty: program.object_type(var) })
        });
        (var, global)
    }

    /// The function whose body a call of `func` runs.
    pub(crate) fn linked(&self, func: FuncId) -> FuncId {
        self.links.function(self.program, func)
    }

    /// Whether a function is zhbox's own support for the lowering, and stands for no C# signature.
    pub(crate) fn is_support(&self, func: Func) -> bool {
        matches!(self.origin(func), Some(&Origin::Declared(id, _)) if self.program.is_replacement(id) && !self.links.joins(self.program.func(id).object))
    }
}

/// The declaration of a member that is a concrete method.
pub(crate) fn declared_method(member: &Member) -> Option<FuncId> {
    match member.kind {
        MemberKind::Method { func, .. } => Some(func),
        _ => None,
    }
}
