//! The front end's types, as package `reflect` asks about them and composes them.

use bytemuck::{Pod, Zeroable};
use hashbrown::HashMap;
use zhbox_costmodel::growth::{dictionary_capacity, dictionary_grown};
use zhbox_frontend::types::{BasicKind, ChanDir, Field, Type};
use zhbox_frontend::{PackageId, Program, Symbol, TypeId};

use crate::memory::{Slice, Str};
use crate::outcome::Trap;
use crate::shim::shims;
use crate::{Fallible, Machine};

shims! {
    pub(super) fn find;
    "internal/zhbox.KindOf" => kind_of,
    "internal/zhbox.Shape" => shape,
    "internal/zhbox.Underlying" => underlying,
    "internal/zhbox.Comparable" => comparable,
    "internal/zhbox.Assignable" => assignable,
    "internal/zhbox.Convertible" => convertible,
    "internal/zhbox.GoLayout" => go_layout,
    "internal/zhbox.ElementBytes" => element_bytes,
    "internal/zhbox.NumInterfaces" => num_interfaces,
    "internal/zhbox.Inherits" => inherits,
    "internal/zhbox.DefinedAs" => defined_as,
    "internal/zhbox.TypeArgument" => type_argument,
    "internal/zhbox.DictionaryCapacity" => |_: &mut Machine, entries| Ok(dictionary_capacity(entries)),
    "internal/zhbox.GrownCapacity" => |_: &mut Machine, capacity| Ok(dictionary_grown(capacity)),
    "internal/zhbox.holdsArray" => holds_array,
    "internal/zhbox.StringOf" => string_of,
    "internal/zhbox.NameOf" => name_of,
    "internal/zhbox.FieldOf" => field_of,
    "internal/zhbox.ParamOf" => param_of,
    "internal/zhbox.IsVariadic" => is_variadic,
    "internal/zhbox.MethodOf" => method_of,
    "internal/zhbox.MissingMethod" => missing_method,
    "internal/zhbox.Compose" => compose,
    "internal/zhbox.ComposeFunc" => compose_func,
    "internal/zhbox.ComposeStruct" => compose_struct,
}

/// Answers that are asked for often, and take a walk over a type to find.
#[derive(Default)]
pub(super) struct Answers {
    assignable: HashMap<(TypeId, TypeId), bool>,
}

// The values of `reflect.Kind` that are not those of a `BasicKind`.
const ARRAY: u64 = 17;
const CHAN: u64 = 18;
const FUNC: u64 = 19;
const INTERFACE: u64 = 20;
const MAP: u64 = 21;
const POINTER: u64 = 22;
const SLICE: u64 = 23;
const STRING: u64 = 24;
const STRUCT: u64 = 25;
const UNSAFE_POINTER: u64 = 26;

/// The values of `reflect.ChanDir`, from 1.
const DIRECTIONS: [ChanDir; 3] = [ChanDir::Recv, ChanDir::Send, ChanDir::Both];

fn program_and_type<'m>(machine: &Machine<'m>, word: u64) -> Fallible<(&'m Program, TypeId)> {
    Ok((machine.module.program, machine.type_of(word)?))
}

/// For a request that only a program that has corrupted `reflect`'s data can make.
fn malformed() -> Trap {
    Trap::Unsupported("reflection on a malformed type".into())
}

fn kind_of(machine: &mut Machine, word: u64) -> Fallible<u64> {
    let (program, ty) = program_and_type(machine, word)?;
    Ok(match program.under(ty) {
        Type::Basic(BasicKind::String) => STRING,
        Type::Basic(BasicKind::UnsafePointer) => UNSAFE_POINTER,
        Type::Basic(kind) => *kind as u64,
        Type::Array { .. } => ARRAY,
        Type::Chan { .. } => CHAN,
        Type::Func(_) => FUNC,
        Type::Interface(_) => INTERFACE,
        Type::Map { .. } => MAP,
        Type::Pointer(_) => POINTER,
        Type::Slice(_) => SLICE,
        Type::Struct(_) => STRUCT,
        Type::Tuple(_) | Type::Named(_) | Type::Param(_) => return Err(malformed()),
    })
}

fn shape(machine: &mut Machine, word: u64) -> Fallible<(u64, u64, u64)> {
    let (program, ty) = program_and_type(machine, word)?;
    let elem = program.elem(ty).map_or(0, |elem| machine.type_word(elem));
    Ok(match program.under(ty) {
        Type::Array { len, .. } => (elem, 0, *len),
        Type::Chan { dir, .. } => {
            (elem, 0, 1 + DIRECTIONS.iter().take_while(|other| *other != dir).count() as u64)
        }
        Type::Map { key, .. } => (elem, machine.type_word(*key), 0),
        Type::Func(signature) => (0, 0, signature.params.len() as u64),
        Type::Struct(fields) => (0, 0, fields.len() as u64),
        _ => (elem, 0, 0),
    })
}

fn underlying(machine: &mut Machine, word: u64) -> Fallible<u64> {
    let (program, ty) = program_and_type(machine, word)?;
    Ok(machine.type_word(program.underlying(ty)))
}

fn comparable(machine: &mut Machine, word: u64) -> Fallible<bool> {
    program_and_type(machine, word).map(|(program, ty)| program.comparable(ty))
}

fn assignable(machine: &mut Machine, from: u64, to: u64) -> Fallible<bool> {
    let ((program, from), to) = (program_and_type(machine, from)?, machine.type_of(to)?);
    Ok(*machine.shims.types.assignable.entry((from, to)).or_insert_with(|| program.assignable(from, to)))
}

fn convertible(machine: &mut Machine, from: u64, to: u64) -> Fallible<bool> {
    Ok(machine.module.program.convertible(machine.type_of(from)?, machine.type_of(to)?))
}

fn go_layout(machine: &mut Machine, word: u64) -> Fallible<(u64, u64)> {
    program_and_type(machine, word).map(|(program, ty)| (program.size_of(ty), program.align_of(ty)))
}

fn element_bytes(machine: &mut Machine, word: u64) -> Fallible<u64> {
    let ty = machine.type_of(word)?;
    Ok(machine.pricer.size_of(ty))
}

fn holds_array(machine: &mut Machine, word: u64) -> Fallible<bool> {
    program_and_type(machine, word).map(|(program, ty)| program.nesting(ty).has_arrays)
}

fn string_of(machine: &mut Machine, word: u64) -> Fallible<Str> {
    let (program, ty) = program_and_type(machine, word)?;
    machine.new_string(program.runtime_type_string(ty).as_bytes())
}

fn package_path(machine: &mut Machine, package: Option<PackageId>) -> Fallible<Str> {
    let program = machine.module.program;
    let path = package.map_or("", |package| program.runtime_path(package));
    machine.new_string(path.as_bytes())
}

fn name_of(machine: &mut Machine, word: u64) -> Fallible<(Str, Str)> {
    let (program, ty) = program_and_type(machine, word)?;
    let path = match program.ty(ty) {
        Type::Basic(BasicKind::UnsafePointer) => machine.new_string(b"unsafe")?,
        Type::Basic(_) => Str::default(),
        Type::Named(named) => package_path(machine, program.object(named.object).package)?,
        _ => return Ok(Default::default()),
    };
    let spelling = program.runtime_type_string(ty);
    let name = spelling.split_once('.').map_or(&*spelling, |(_, name)| name);
    Ok((machine.new_string(name.as_bytes())?, path))
}

fn num_interfaces(machine: &mut Machine, word: u64) -> Fallible<u64> {
    let ty = machine.type_of(word)?;
    Ok(machine.module.bases(ty).len() as u64)
}

fn inherits(machine: &mut Machine, word: u64, interface: u64) -> Fallible<bool> {
    let (ty, interface) = (machine.type_of(word)?, machine.type_of(interface)?);
    Ok(ty == interface || machine.module.bases(ty).contains(&interface))
}

fn defined_as(machine: &mut Machine, word: u64) -> Fallible<u64> {
    let (program, ty) = program_and_type(machine, word)?;
    let Type::Named(named) = program.ty(ty) else { return Ok(0) };
    let other = program.type_spec(named.object).and_then(|spec| program.named_type(&spec.ty));
    Ok(other.map_or(0, |other| machine.type_word(other)))
}

fn type_argument(machine: &mut Machine, word: u64, index: u64) -> Fallible<u64> {
    let (program, ty) = program_and_type(machine, word)?;
    Ok(program.type_args(ty).get(index as usize).map_or(0, |&argument| machine.type_word(argument)))
}

fn field_of(machine: &mut Machine, word: u64, index: u64) -> Fallible<(Str, Str, Str, u64, u64, u64, bool)> {
    let ((program, ty), index) = (program_and_type(machine, word)?, index as usize);
    let field = program.fields(ty).get(index).ok_or_else(malformed)?;
    Ok((
        machine.new_string(field.name.as_str().as_bytes())?,
        package_path(machine, field.package)?,
        machine.new_string(&field.tag)?,
        machine.type_word(field.ty),
        machine.module.layouts.offsets(ty)[index],
        program.field_offsets(ty)[index],
        field.embedded,
    ))
}

fn param_of(machine: &mut Machine, word: u64, index: u64) -> Fallible<u64> {
    let (program, ty) = program_and_type(machine, word)?;
    let signature = program.signature(ty).ok_or_else(malformed)?;
    let param = signature.params.iter().chain(&signature.results).nth(index as usize);
    Ok(param.map_or(0, |&param| machine.type_word(param)))
}

fn is_variadic(machine: &mut Machine, word: u64) -> Fallible<bool> {
    let (program, ty) = program_and_type(machine, word)?;
    Ok(program.signature(ty).ok_or_else(malformed)?.variadic)
}

fn method_of(machine: &mut Machine, word: u64, index: u64) -> Fallible<(Str, Str, u64)> {
    let (program, ty) = program_and_type(machine, word)?;
    let Some(method) = program.method_set(ty).get(index as usize) else { return Ok(Default::default()) };
    let name = machine.new_string(method.name.as_str().as_bytes())?;
    Ok((name, package_path(machine, method.package)?, machine.type_word(method.ty)))
}

fn missing_method(machine: &mut Machine, word: u64, interface: u64) -> Fallible<Str> {
    let (program, ty) = program_and_type(machine, word)?;
    let present = program.method_set(ty);
    let missing = program.method_set(machine.type_of(interface)?).iter().find(|wanted| {
        !present.iter().any(|method| {
            (method.name, method.package, method.ty) == (wanted.name, wanted.package, wanted.ty)
        })
    });
    machine.new_string(missing.map_or("", |method| method.name.as_str()).as_bytes())
}

fn compose(machine: &mut Machine, kind: u64, elem: u64, key: u64, number: u64) -> Fallible<u64> {
    let (program, elem) = program_and_type(machine, elem)?;
    let ty = match kind {
        ARRAY => program.array_of(number, elem),
        CHAN => {
            program.chan_of(*DIRECTIONS.get(number.wrapping_sub(1) as usize).ok_or_else(malformed)?, elem)
        }
        MAP => program.map_of(machine.type_of(key)?, elem),
        POINTER => program.pointer_to(elem),
        _ => program.slice_of(elem),
    };
    Ok(machine.type_word(ty))
}

fn elements<T: Pod>(machine: &Machine, slice: Slice) -> Fallible<Vec<T>> {
    (0..slice.len).map(|index| machine.memory.read(slice.data + index * size_of::<T>() as u64)).collect()
}

fn compose_func(machine: &mut Machine, params: Slice, results: Slice, variadic: bool) -> Fallible<u64> {
    let types = |words| -> Fallible<Vec<_>> {
        elements(machine, words)?.into_iter().map(|word| machine.type_of(word)).collect()
    };
    let ty = machine.module.program.func_of(&types(params)?, &types(results)?, variadic);
    Ok(machine.type_word(ty))
}

/// A `zhbox.Field`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct GuestField {
    name: Str,
    package: Str,
    tag: Str,
    ty: u64,
    embedded: u8,
    padding: [u8; 7],
}

fn compose_struct(machine: &mut Machine, fields: Slice) -> Fallible<u64> {
    let program = machine.module.program;
    let convert = |field: GuestField| {
        let package = match &*machine.memory.text(field.package)? {
            "" => None,
            // The program's own package goes by `main`, whatever its path. It comes last.
            path => program.package_by_path(path).or(program.packages().last().copied()),
        };
        Ok(Field {
            name: Symbol::intern(&machine.memory.text(field.name)?),
            package,
            ty: machine.type_of(field.ty)?,
            embedded: field.embedded != 0,
            tag: machine.memory.str(field.tag)?.into(),
        })
    };
    let fields = elements(machine, fields)?.into_iter().map(convert).collect::<Fallible<_>>()?;
    Ok(machine.type_word(program.struct_of(fields)))
}
