//! The table of types, which gives identical types one id, and the constructors of types.

use std::hash::BuildHasher;
use std::sync::atomic::{AtomicU32, Ordering::*};
use std::sync::{Mutex, OnceLock};

use hashbrown::{DefaultHashBuilder, HashTable};

use super::layout::Layout;
use super::*;
use crate::Program;
use crate::table::{Table, lock};

const SHARDS: usize = 32;

/// A type, with the answers that have been worked out about it.
pub(crate) struct Entry {
    pub ty: Type,
    pub has_params: bool,
    pub has_invalid: bool,
    pub has_tags: bool,
    /// How many types it is written with, repeats included. It saturates.
    written_size: u8,
    pub underlying: CachedType,
    pointer: CachedType,
    pub layout: OnceLock<Result<Layout, ObjectId>>,
    pub comparable: OnceLock<bool>,
    pub strictly_comparable: OnceLock<bool>,
    pub method_set: OnceLock<Box<[Member]>>,
}

impl Entry {
    /// Whether a walk over the type should remember what it has met. Types share their parts, so one can be
    /// exponentially larger than the source that makes it.
    pub fn is_large(&self) -> bool {
        self.written_size == u8::MAX
    }
}

/// A type that any thread may work out, always with the same result. An invalid result is not kept.
#[derive(Default)]
pub(crate) struct CachedType(AtomicU32);

impl CachedType {
    #[inline]
    pub fn get_or(&self, compute: impl FnOnce() -> TypeId) -> TypeId {
        match TypeId(self.0.load(Acquire)) {
            TypeId::INVALID => {
                let ty = compute();
                self.0.store(ty.0, Release);
                ty
            }
            ty => ty,
        }
    }
}

#[derive(Default)]
pub(crate) struct Interner {
    entries: Table<Entry>,
    hasher: DefaultHashBuilder,
    shards: [Mutex<HashTable<(u64, TypeId)>>; SHARDS],
}

impl Interner {
    #[inline]
    pub fn entry(&self, ty: TypeId) -> &Entry {
        self.entries.get(ty.0)
    }

    fn intern(&self, ty: Type) -> TypeId {
        let hash = self.hasher.hash_one(&ty);
        let mut shard = lock(&self.shards[(hash >> 32) as usize % SHARDS]);
        if let Some(&(_, id)) = shard.find(hash, |&(_, id)| self.entry(id).ty == ty) {
            return id;
        }
        let id = TypeId(self.entries.push(self.new_entry(ty)));
        shard.insert_unique(hash, (hash, id), |&(hash, _)| hash);
        id
    }

    fn new_entry(&self, ty: Type) -> Entry {
        let mut has_params = matches!(ty, Type::Param(_));
        let mut has_invalid = matches!(ty, Type::Basic(BasicKind::Invalid));
        let mut has_tags =
            matches!(&ty, Type::Struct(fields) if fields.iter().any(|field| !field.tag.is_empty()));
        let mut written_size = 1u8;
        ty.for_each_part(|part| {
            let part = self.entry(part);
            written_size = written_size.saturating_add(part.written_size);
            has_params |= part.has_params;
            has_invalid |= part.has_invalid;
            has_tags |= part.has_tags && !matches!(ty, Type::Named(_));
        });
        let (underlying, pointer, layout, comparable, strictly_comparable, method_set) = Default::default();
        Entry {
            ty,
            has_params,
            has_invalid,
            has_tags,
            written_size,
            underlying,
            pointer,
            layout,
            comparable,
            strictly_comparable,
            method_set,
        }
    }
}

impl Program {
    /// The id of a type. An interface must be in the canonical form that [`Interface`] describes.
    pub fn intern(&self, ty: Type) -> TypeId {
        self.types.intern(ty)
    }

    /// `*elem`
    pub fn pointer_to(&self, elem: TypeId) -> TypeId {
        self.types.entry(elem).pointer.get_or(|| self.intern(Type::Pointer(elem)))
    }

    /// `[]elem`
    pub fn slice_of(&self, elem: TypeId) -> TypeId {
        self.intern(Type::Slice(elem))
    }

    /// `[len]elem`
    pub fn array_of(&self, len: u64, elem: TypeId) -> TypeId {
        self.intern(Type::Array { len, elem })
    }

    /// `map[key]value`
    pub fn map_of(&self, key: TypeId, value: TypeId) -> TypeId {
        self.intern(Type::Map { key, value })
    }

    /// `chan elem`, with a direction.
    pub fn chan_of(&self, dir: ChanDir, elem: TypeId) -> TypeId {
        self.intern(Type::Chan { dir, elem })
    }

    /// `func(params) results`. The last parameter of a variadic function is a slice.
    pub fn func_of(&self, params: &[TypeId], results: &[TypeId], variadic: bool) -> TypeId {
        self.intern(Type::Func(Signature { params: params.into(), results: results.into(), variadic }))
    }

    /// `struct { fields }`
    pub fn struct_of(&self, fields: Vec<Field>) -> TypeId {
        self.intern(Type::Struct(fields.into()))
    }

    /// The tuple of these types, even of one.
    pub fn tuple(&self, types: &[TypeId]) -> TypeId {
        self.intern(Type::Tuple(types.into()))
    }

    /// An instance of the generic type of this name.
    pub fn instantiate(&self, name: ObjectId, args: &[TypeId]) -> TypeId {
        self.subst_params(self.object_type(name), self.declaration(name).own_type_params(), args)
    }
}
