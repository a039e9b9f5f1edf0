//! The signatures of operations whose bodies are still to come.
#![allow(unused, clippy::all)]
use crate::object::*;
use crate::types::*;
use crate::*;
macro_rules! pending { ($($(#[$d:meta])* fn $n:ident($($a:tt)*) -> $r:ty;)*) => { $($(#[$d])* pub fn $n($($a)*) -> $r { unimplemented!() })* } }
impl Program {
    pending! {
        /// Parses every file and checks every package-level declaration. Errors are in `diagnostics`.
        fn new(graph: PackageGraph, options: Options) -> Program;
        /// The errors that `new` found, in source order. If there are any, do not go on to lower.
        fn diagnostics(&self) -> Vec<Diagnostic>;
        /// Checks every body and initialiser of a package, in parallel. Returns all its errors in source order.
        fn check_package(&self, package: PackageId) -> Vec<Diagnostic>;
        /// `check_package` for several packages at once.
        fn check_packages(&self, packages: &[PackageId]) -> Vec<Diagnostic>;
        /// `check_package` for every package.
        fn check_all(&self) -> Vec<Diagnostic>;

        /// The packages in dependency order.
        fn packages(&self) -> &[PackageId];
        /// A package as the loader gave it.
        fn package(&self, package: PackageId) -> &PackageSource;
        /// The name in the package clause.
        fn package_name(&self, package: PackageId) -> Symbol;
        fn package_by_path(&self, path: &str) -> Option<PackageId>;
        fn package_files(&self, package: PackageId) -> &[FileId];
        /// Every function and method, `init` and `_` included, in source order.
        fn package_funcs(&self, package: PackageId) -> &[FuncId];
        /// Every package-level constant, variable and type name, in source order.
        fn package_objects(&self, package: PackageId) -> &[ObjectId];
        /// The package-level object of this name.
        fn lookup(&self, package: PackageId, name: &str) -> Option<ObjectId>;
        /// The `init` functions in the order that they run.
        fn init_funcs(&self, package: PackageId) -> &[FuncId];
        /// The initialisers in source order.
        fn initializers(&self, package: PackageId) -> &[InitId];
        /// The initialisers in the order that they run. Checks them and the bodies that they reach.
        fn init_order(&self, package: PackageId) -> &[InitId];
        fn initializer(&self, init: InitId) -> &Initializer;
        fn init_expr(&self, init: InitId) -> &ast::Expr;
        /// Checks the initialiser if need be.
        fn init_info(&self, init: InitId) -> &Info;
        fn init_diagnostics(&self, init: InitId) -> &[Diagnostic];
        /// The initialiser of a package-level variable.
        fn initializer_of(&self, var: ObjectId) -> Option<InitId>;
        /// The specification of a package-level variable, which has its directives.
        fn var_spec(&self, var: ObjectId) -> Option<&ast::ValueSpec>;

        fn file(&self, file: FileId) -> &SourceFile;
        fn file_ast(&self, file: FileId) -> &ast::File;
        fn file_package(&self, file: FileId) -> PackageId;
        fn file_version(&self, file: FileId) -> GoVersion;
        /// The source text of a span.
        fn text(&self, span: Span) -> &str;
        /// Where a span starts, honouring `//line` directives.
        fn position(&self, span: Span) -> Position;
        /// The line and column where a span starts in its own file, ignoring `//line` directives.
        fn line_column(&self, span: Span) -> (u32, u32);

        fn object(&self, object: ObjectId) -> &Object;
        fn object_type(&self, object: ObjectId) -> TypeId;
        fn const_value(&self, object: ObjectId) -> Option<&Value>;
        /// Whether the object is declared at package level. Methods are not.
        fn is_package_level(&self, object: ObjectId) -> bool;
        fn func(&self, func: FuncId) -> &Func;
        fn func_decl(&self, func: FuncId) -> &ast::FuncDecl;
        fn func_header(&self, func: FuncId) -> &FuncHeader;
        /// `F`, `T.M` or `(*T).M`, without the package.
        fn func_name(&self, func: FuncId) -> String;
        /// Parses and checks the body if need be.
        fn body(&self, func: FuncId) -> &Body;
        /// The function of a replacement file that takes over this one's body.
        fn replacement_of(&self, real: FuncId) -> Option<FuncId>;
        /// Whether the function is declared in a replacement file.
        fn is_replacement(&self, func: FuncId) -> bool;

        fn ty(&self, ty: TypeId) -> &Type;
        /// The underlying type. A type parameter is its own.
        fn underlying(&self, ty: TypeId) -> TypeId;
        /// The structure of the underlying type.
        fn under(&self, ty: TypeId) -> &Type;
        /// The one underlying type of all the types that a type parameter allows; else the underlying type.
        fn core_type(&self, ty: TypeId) -> Option<TypeId>;
        /// The constraint of a type parameter.
        fn constraint(&self, param: TypeId) -> TypeId;
        fn basic(&self, ty: TypeId) -> Option<BasicKind>;
        /// The function type underlying `ty`.
        fn signature(&self, ty: TypeId) -> Option<&Signature>;
        /// The fields of the struct underlying `ty`; none for other types.
        fn fields(&self, ty: TypeId) -> &[Field];
        /// The interface underlying `ty`. A type parameter is not an interface.
        fn interface(&self, ty: TypeId) -> Option<&Interface>;
        fn is_interface(&self, ty: TypeId) -> bool;
        /// What the pointer underlying `ty` points to.
        fn pointee(&self, ty: TypeId) -> Option<TypeId>;
        /// The element of an underlying pointer, slice, array, map or channel.
        fn elem(&self, ty: TypeId) -> Option<TypeId>;
        /// The type arguments of a named type; none for other types.
        fn type_args(&self, ty: TypeId) -> &[TypeId];
        /// The methods declared on a named type, in source order.
        fn declared_methods(&self, ty: TypeId) -> &[FuncId];
        fn has_type_params(&self, ty: TypeId) -> bool;
        /// Replaces each type parameter with the argument of its index.
        fn subst(&self, ty: TypeId, args: &[TypeId]) -> TypeId;
        /// The method set, in the order of an interface's methods.
        fn method_set(&self, ty: TypeId) -> &[Member];
        /// The field or method `name`, as seen from `package`, of an addressable value of type `ty`.
        fn lookup_field_or_method(&self, ty: TypeId, package: Option<PackageId>, name: Symbol) -> Option<Member>;
        fn implements(&self, ty: TypeId, interface: TypeId) -> bool;
        fn assignable(&self, from: TypeId, to: TypeId) -> bool;
        fn convertible(&self, from: TypeId, to: TypeId) -> bool;
        fn comparable(&self, ty: TypeId) -> bool;
        /// The type as source in package `from` would spell it; with `None`, every name is qualified.
        fn type_string(&self, ty: TypeId, from: Option<PackageId>) -> String;
        /// The type as `reflect` and panics spell it.
        fn runtime_type_string(&self, ty: TypeId) -> String;
        fn intern(&self, ty: Type) -> TypeId;
        fn pointer_to(&self, elem: TypeId) -> TypeId;
        fn slice_of(&self, elem: TypeId) -> TypeId;
        fn array_of(&self, len: u64, elem: TypeId) -> TypeId;
        fn map_of(&self, key: TypeId, value: TypeId) -> TypeId;
        fn chan_of(&self, dir: ChanDir, elem: TypeId) -> TypeId;
        fn func_of(&self, params: &[TypeId], results: &[TypeId], variadic: bool) -> TypeId;
        fn struct_of(&self, fields: Vec<Field>) -> TypeId;
        fn tuple(&self, types: &[TypeId]) -> TypeId;
        /// An instance of the generic type of this name.
        fn instantiate(&self, name: ObjectId, args: &[TypeId]) -> TypeId;
        /// gc's size on amd64. It saturates.
        fn size_of(&self, ty: TypeId) -> u64;
        fn align_of(&self, ty: TypeId) -> u64;
        fn field_offsets(&self, ty: TypeId) -> Vec<u64>;
    }
}
impl Value {
    pending! {
        fn as_bool(&self) -> Option<bool>;
        fn as_bytes(&self) -> Option<&[u8]>;
        /// The value, if it is a whole number that fits. `as u64` gives the bits of any typed integer.
        fn as_i128(&self) -> Option<i128>;
        fn as_i64(&self) -> Option<i64>;
        fn as_u64(&self) -> Option<u64>;
        /// The nearest `float64` to a real number.
        fn as_f64(&self) -> Option<f64>;
        fn as_f32(&self) -> Option<f32>;
        /// The real part of any number.
        fn real(&self) -> Value;
        fn imag(&self) -> Value;
    }
}
