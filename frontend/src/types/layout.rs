//! gc's sizes and alignments on amd64, and with them the detection of types that contain themselves.

use super::*;
use crate::Program;
use crate::limits::{MAX_INSTANTIATION_DEPTH, with_stack};

const WORD: u64 = 8;

#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub size: u64,
    pub align: u64,
    /// Whether the size depends on a type parameter.
    pub varies: bool,
    pub nesting: Nesting,
}

/// How the structs and arrays of a value lie inside each other. Pointers and the like end it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Nesting {
    /// The most structs and arrays around any part.
    pub depth: u32,
    /// The fields at every depth, with those of one element of each array. It saturates.
    pub fields: u32,
    /// Whether the value is an array, or has one in a field at any depth.
    pub has_arrays: bool,
}

impl Nesting {
    const NONE: Nesting = Nesting { depth: 0, fields: 0, has_arrays: false };
    const ENDLESS: Nesting = Nesting { depth: u32::MAX, fields: u32::MAX, has_arrays: true };

    fn in_array(self) -> Nesting {
        Nesting { depth: self.depth + 1, has_arrays: true, ..self }
    }

    fn with_field(self, field: Nesting) -> Nesting {
        Nesting {
            depth: self.depth.max(field.depth + 1),
            fields: self.fields.saturating_add(field.fields).saturating_add(1),
            has_arrays: self.has_arrays || field.has_arrays,
        }
    }
}

impl Layout {
    const fn words(count: u64) -> Layout {
        Layout { size: count * WORD, align: WORD, varies: false, nesting: Nesting::NONE }
    }
}

/// The named types whose layouts are being worked out, outermost first.
#[derive(Default)]
struct Enclosing {
    types: Vec<TypeId>,
    set: hashbrown::HashSet<TypeId>,
    instances: usize,
}

fn align_up(offset: u64, align: u64) -> u64 {
    offset.checked_next_multiple_of(align).unwrap_or(u64::MAX)
}

impl Program {
    /// gc's size on amd64. It saturates.
    pub fn size_of(&self, ty: TypeId) -> u64 {
        self.layout(ty).map_or(0, |layout| layout.size)
    }

    /// gc's alignment on amd64.
    pub fn align_of(&self, ty: TypeId) -> u64 {
        self.layout(ty).map_or(1, |layout| layout.align)
    }

    /// What lies inside a value of `ty`. A type parameter holds nothing.
    pub fn nesting(&self, ty: TypeId) -> Nesting {
        if ty.as_basic().is_some() {
            return Nesting::NONE;
        }
        self.layout(ty).map_or(Nesting::ENDLESS, |layout| layout.nesting)
    }

    /// The offsets of a struct's fields.
    pub fn field_offsets(&self, ty: TypeId) -> Vec<u64> {
        let mut end = 0;
        let place = |field: &Field| {
            let offset = align_up(end, self.align_of(field.ty));
            end = offset.saturating_add(self.size_of(field.ty));
            offset
        };
        self.fields(ty).iter().map(place).collect()
    }

    /// The layout of `ty`, or the declaration to blame if a value of it would be infinite.
    pub(crate) fn layout(&self, ty: TypeId) -> Result<Layout, ObjectId> {
        let known = self.types.entry(ty).layout.get().copied();
        known.unwrap_or_else(|| self.layout_within(ty, &mut Enclosing::default()))
    }

    fn layout_within(&self, ty: TypeId, enclosing: &mut Enclosing) -> Result<Layout, ObjectId> {
        let entry = self.types.entry(ty);
        if let Some(layout) = entry.layout.get() {
            return *layout;
        }
        let layout = with_stack(|| match &entry.ty {
            Type::Basic(kind) => {
                let align = if kind.is_complex() { kind.size() / 2 } else { kind.size().clamp(1, WORD) };
                Ok(Layout { size: kind.size(), align, varies: false, nesting: Nesting::NONE })
            }
            Type::Pointer(_) | Type::Map { .. } | Type::Chan { .. } | Type::Func(_) => Ok(Layout::words(1)),
            Type::Interface(_) => Ok(Layout::words(2)),
            Type::Slice(_) => Ok(Layout::words(3)),
            Type::Param(_) => Ok(Layout { varies: true, ..Layout::words(1) }),
            Type::Array { len, elem } => self.layout_within(*elem, enclosing).map(|elem| Layout {
                size: elem.size.saturating_mul(*len),
                nesting: elem.nesting.in_array(),
                ..elem
            }),
            Type::Struct(fields) => self.record_layout(fields.iter().map(|field| field.ty), enclosing),
            Type::Tuple(types) => self.record_layout(types.iter().copied(), enclosing),
            Type::Named(named) => self.named_layout(ty, named, enclosing),
        });
        *entry.layout.get_or_init(|| layout)
    }

    fn record_layout(
        &self,
        types: impl Iterator<Item = TypeId>,
        enclosing: &mut Enclosing,
    ) -> Result<Layout, ObjectId> {
        let mut record = Layout { size: 0, align: 1, varies: false, nesting: Nesting::NONE };
        let mut ends_empty = false;
        for ty in types {
            let field = self.layout_within(ty, enclosing)?;
            record.size = align_up(record.size, field.align).saturating_add(field.size);
            record.align = record.align.max(field.align);
            record.varies |= field.varies;
            record.nesting = record.nesting.with_field(field.nesting);
            ends_empty = field.size == 0;
        }
        // gc pads a final empty field, so that its address is not that of the next object.
        let padding = u64::from(ends_empty && record.size > 0);
        Ok(Layout { size: align_up(record.size.saturating_add(padding), record.align), ..record })
    }

    fn named_layout(&self, ty: TypeId, named: &Named, enclosing: &mut Enclosing) -> Result<Layout, ObjectId> {
        if !enclosing.set.insert(ty) {
            let start = enclosing.types.iter().position(|&outer| outer == ty).unwrap_or(0);
            return Err(self.blame(&enclosing.types[start..]).unwrap_or(named.object));
        }
        if enclosing.instances > MAX_INSTANTIATION_DEPTH {
            return Err(self.blame(&enclosing.types[enclosing.types.len() / 2..]).unwrap_or(named.object));
        }
        let is_instance = usize::from(!named.args.is_empty());
        enclosing.types.push(ty);
        enclosing.instances += is_instance;
        let layout = self.layout_within(self.underlying(ty), enclosing);
        enclosing.instances -= is_instance;
        enclosing.types.pop();
        enclosing.set.remove(&ty);
        layout
    }

    /// The first declared of the types on a cycle. A generic type that merely lies on the way is innocent.
    fn blame(&self, cycle: &[TypeId]) -> Option<ObjectId> {
        let named = cycle
            .iter()
            .filter_map(|&ty| if let Type::Named(named) = self.ty(ty) { Some((ty, named)) } else { None });
        let rank = |&(ty, named): &(TypeId, &Named)| {
            let object = self.object(named.object);
            (self.object_type(named.object) != ty, std::cmp::Reverse(object.package), object.span)
        };
        named.min_by_key(rank).map(|(_, named)| named.object)
    }
}
