//! Type words, and the equality and hashing of values whose type is known only at run time.

use hashbrown::HashMap;
use zhbox_frontend::{Type, TypeId};
use zhbox_ir::Module;
use zhbox_ir::layout::{Class, Layout};
use zhbox_ir::mir::NIL_BOX;

use crate::memory::{Iface, Memory};
use crate::{Fallible, Fault, Trap};

/// How deep values may lie inside interfaces inside values, and still be compared or hashed.
const MAX_DEPTH: u32 = 1000;
/// .NET hashes only the end of an array. That shows where a stored key shares its backing, which then changes.
const HASHED_ELEMENTS: u64 = 8;

/// The types that the guest has names for. A word is an index here, plus one.
#[derive(Default)]
pub struct Types {
    infos: Vec<TypeInfo>,
    words: HashMap<TypeId, u64>,
}

pub struct TypeInfo {
    pub id: TypeId,
    pub layout: Layout,
    /// Whether an interface holds a value in its data word.
    pub is_direct: bool,
    /// What `==` looks at, by offset.
    pub parts: Vec<(u64, Part)>,
}

/// A piece of a value, and how it is compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Bytes(u64),
    Float32,
    Float64,
    /// A pointer, of which go2cs has two that are nil.
    Box,
    String,
    Interface,
    /// Elements of the type that this word names, in place or behind an address.
    Array {
        elem: u64,
        len: u64,
        backed: bool,
    },
    Uncomparable,
}

impl Types {
    pub fn word(&mut self, module: &Module, id: TypeId) -> u64 {
        if let Some(&word) = self.words.get(&id) {
            return word;
        }
        let mut parts = Vec::new();
        self.add_parts(module, id, None, &mut parts);
        if parts.iter().any(|&(_, part)| part == Part::Uncomparable) {
            parts = vec![(0, Part::Uncomparable)];
        }
        self.infos.push(TypeInfo {
            id,
            layout: module.layouts.of(id),
            is_direct: module.layouts.is_direct(id),
            parts,
        });
        self.words.insert(id, self.infos.len() as u64);
        self.infos.len() as u64
    }

    #[inline]
    pub fn info(&self, word: u64) -> Fallible<&TypeInfo> {
        self.infos.get((word as usize).wrapping_sub(1)).ok_or(Fault::Nil(word).into())
    }

    /// A struct inside another is described once, by its own word, so that no list outgrows the source.
    fn elements(&mut self, module: &Module, elem: TypeId, len: u64, backed: bool) -> Part {
        let elem = self.word(module, elem);
        let info = &self.infos[elem as usize - 1];
        match info.parts[..] {
            [(_, Part::Uncomparable)] => Part::Uncomparable,
            _ if !backed && (info.is_plain() || info.layout.size == 0 || len == 0) => {
                Part::Bytes(info.layout.size.saturating_mul(len))
            }
            _ => Part::Array { elem, len, backed },
        }
    }

    /// Adds the parts of a whole value, or of its field at an offset.
    fn add_parts(&mut self, module: &Module, id: TypeId, field: Option<u64>, parts: &mut Vec<(u64, Part)>) {
        let offset = field.unwrap_or(0);
        let layout = module.layouts.of(id);
        let float = |size| if size == 4 { Part::Float32 } else { Part::Float64 };
        let part = match (layout.class, module.program.under(id)) {
            (Class::Struct, _) if field.is_none() => {
                for (field, at) in module.program.fields(id).iter().zip(&*module.layouts.offsets(id)) {
                    if field.name.as_str() != "_" {
                        self.add_parts(module, field.ty, Some(*at), parts);
                    } else if !module.program.comparable(field.ty) && module.semantics.refuses_uncomparable {
                        parts.push((offset, Part::Uncomparable));
                    }
                }
                return;
            }
            (Class::Struct, _) => self.elements(module, id, 1, false),
            (Class::Array { elem, len }, _) => self.elements(module, elem, len, false),
            (Class::Backed { elem, len }, _) => self.elements(module, elem, len, true),
            (_, Type::Slice(_) | Type::Map { .. } | Type::Func(_))
                if module.semantics.refuses_uncomparable =>
            {
                Part::Uncomparable
            }
            (_, Type::Pointer(_)) if module.semantics.is_converted => Part::Box,
            (Class::Complex, _) => {
                let half = layout.size / 2;
                return parts.extend([(offset, float(half)), (offset + half, float(half))]);
            }
            (Class::Float, _) => float(layout.size),
            (Class::String, _) => Part::String,
            (Class::Interface, _) => Part::Interface,
            _ => Part::Bytes(layout.size),
        };
        match (parts.last_mut(), part) {
            (Some((start, Part::Bytes(len))), Part::Bytes(more)) if start.saturating_add(*len) == offset => {
                *len = len.saturating_add(more)
            }
            _ => parts.push((offset, part)),
        }
    }
}

#[cfg(test)]
impl Types {
    /// A table in which word 1 names a type of eight bytes.
    pub fn of_one_word(part: Part) -> Types {
        let layout = Layout { size: 8, align: 8, class: Class::Unsigned, has_pointers: false };
        Types {
            infos: vec![TypeInfo { id: TypeId::INT, layout, is_direct: true, parts: vec![(0, part)] }],
            ..Types::default()
        }
    }
}

impl TypeInfo {
    /// Whether two values are equal exactly if their bytes are.
    pub fn is_plain(&self) -> bool {
        self.parts == [(0, Part::Bytes(self.layout.size))]
    }
}

/// Compares and hashes values in guest memory.
#[derive(Clone, Copy)]
pub struct Values<'a> {
    types: &'a Types,
    memory: &'a Memory,
    depth: u32,
}

impl<'a> Values<'a> {
    pub fn new(types: &'a Types, memory: &'a Memory) -> Self {
        Values { types, memory, depth: 0 }
    }

    /// Go's `==` on the values of type `ty` at two addresses.
    pub fn equal(self, ty: u64, a: u64, b: u64) -> Fallible<bool> {
        let memory = self.memory;
        for &(offset, part) in &self.types.info(ty)?.parts {
            let (a, b) = (a.wrapping_add(offset), b.wrapping_add(offset));
            let same = match part {
                Part::Bytes(8) => memory.read::<u64>(a)? == memory.read::<u64>(b)?,
                Part::Bytes(len) => memory.bytes(a, len)? == memory.bytes(b, len)?,
                Part::Float32 => memory.read::<f32>(a)? == memory.read::<f32>(b)?,
                Part::Float64 => memory.read::<f64>(a)? == memory.read::<f64>(b)?,
                Part::Box => self.pointer(a)? == self.pointer(b)?,
                Part::String => memory.str(memory.read(a)?)? == memory.str(memory.read(b)?)?,
                Part::Interface => self.interfaces_equal(a, b)?,
                Part::Array { elem, len, backed } => {
                    let (a, b) = (self.elements(a, elem, backed)?, self.elements(b, elem, backed)?);
                    let mut results = (0..len).map(|index| self.equal(elem, a(index), b(index)));
                    results.find(|result| *result != Ok(true)).unwrap_or(Ok(true))?
                }
                Part::Uncomparable => return Err(Fault::Uncomparable(ty).into()),
            };
            if !same {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Go's `==` on the interfaces at two addresses.
    #[inline]
    pub fn interfaces_equal(self, a: u64, b: u64) -> Fallible<bool> {
        match (self.memory.read(a)?, self.memory.read(b)?) {
            (0u64, 0u64) => Ok(true),
            (ty, other) if ty != other => Ok(false),
            (ty, _) => self.deeper()?.equal(ty, self.dynamic_value(a)?, self.dynamic_value(b)?),
        }
    }

    /// Mixes the value of type `ty` at an address into `state`. Equal values give equal results.
    pub fn hash(self, ty: u64, at: u64, mut state: u64) -> Fallible<u64> {
        let memory = self.memory;
        for &(offset, part) in &self.types.info(ty)?.parts {
            let at = at.wrapping_add(offset);
            state = match part {
                Part::Bytes(len) => hash_bytes(state, memory.bytes(at, len)?),
                // Adding zero turns -0 into +0.
                Part::Float32 => hash_word(state, (memory.read::<f32>(at)? + 0.0).to_bits().into()),
                Part::Float64 => hash_word(state, (memory.read::<f64>(at)? + 0.0).to_bits()),
                Part::Box => hash_word(state, self.pointer(at)?),
                Part::String => hash_bytes(state, memory.str(memory.read(at)?)?),
                Part::Interface => match memory.read(at)? {
                    0u64 => hash_word(state, 0),
                    ty => self.deeper()?.hash(ty, self.dynamic_value(at)?, hash_word(state, ty))?,
                },
                Part::Array { elem, len, backed } => {
                    let element = self.elements(at, elem, backed)?;
                    let first = if backed { len.saturating_sub(HASHED_ELEMENTS) } else { 0 };
                    (first..len).try_fold(state, |state, index| self.hash(elem, element(index), state))?
                }
                Part::Uncomparable => return Err(Fault::Unhashable(ty).into()),
            };
        }
        Ok(state)
    }

    fn deeper(self) -> Fallible<Self> {
        if self.depth == MAX_DEPTH {
            return Err(Trap::Unsupported(format!("comparing values nested over {MAX_DEPTH} deep").into()));
        }
        Ok(Values { depth: self.depth + 1, ..self })
    }

    fn pointer(self, at: u64) -> Fallible<u64> {
        Ok(self.memory.read::<u64>(at)?.max(NIL_BOX))
    }

    /// The address of the value in the interface at an address.
    fn dynamic_value(self, at: u64) -> Fallible<u64> {
        let Iface { ty, data } = self.memory.read(at)?;
        Ok(if self.types.info(ty)?.is_direct { at + 8 } else { data })
    }

    /// The address of each element of the array at an address.
    fn elements(self, at: u64, elem: u64, backed: bool) -> Fallible<impl Fn(u64) -> u64> {
        let (first, stride) = match if backed { self.memory.read(at)? } else { at } {
            0 => (self.memory.zeros(), 0),
            first => (first, self.types.info(elem)?.layout.size),
        };
        Ok(move |index: u64| first.wrapping_add(index.wrapping_mul(stride)))
    }
}

#[inline(always)]
fn fold(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x243f_6a88_85a3_08d3) * u128::from(b ^ 0x9e37_79b9_7f4a_7c15);
    product as u64 ^ (product >> 64) as u64
}

#[inline(always)]
pub fn hash_word(state: u64, word: u64) -> u64 {
    fold(word, state)
}

#[inline(always)]
pub fn hash_bytes(state: u64, bytes: &[u8]) -> u64 {
    let state = state.wrapping_add(bytes.len() as u64);
    if let Some(last) = bytes.last_chunk() {
        let words = bytes[..bytes.len() - 1].as_chunks().0.iter().chain([last]);
        words.fold(state, |state, &word| fold(u64::from_ne_bytes(word), state))
    } else if let (Some(&first), Some(&last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        fold(u64::from(u32::from_ne_bytes(first)) << 32 | u64::from(u32::from_ne_bytes(last)), state)
    } else {
        fold(bytes.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)), state)
    }
}
