//! How the 64-bit CLR lays out structs, objects and arrays. Sizes saturate.

use std::cmp::Reverse;

const WORD: u64 = 8;

/// An object's sync block and method table pointer.
const OBJECT_HEADER: u64 = 2 * WORD;

/// The object header and a padded length. No object is smaller.
const ARRAY_HEADER: u64 = 3 * WORD;

/// What layout needs to know of a field's type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub size: u64,
    pub align: u64,
    /// Whether it is or holds a reference.
    pub managed: bool,
    /// Whether it is a struct, as opposed to a primitive or a reference.
    pub is_struct: bool,
}

impl Shape {
    pub const REFERENCE: Shape = Shape { size: WORD, align: WORD, managed: true, is_struct: false };

    pub const fn primitive(size: u64) -> Shape {
        Shape { size, align: size, managed: false, is_struct: false }
    }

    /// A struct as C# declares it by default: in order, unless it holds a reference.
    pub fn sequential(fields: &[Shape]) -> Shape {
        if fields.iter().any(|field| field.managed) {
            return Shape::auto(fields);
        }
        let align = alignment(fields);
        Shape { size: round_up(place(0, fields).max(1), align), align, managed: false, is_struct: true }
    }

    /// A struct whose fields the CLR may reorder.
    pub fn auto(fields: &[Shape]) -> Shape {
        let end = place_reordered(0, fields).max(1);
        let align = if end > WORD { alignment(fields) } else { end.next_power_of_two() };
        let managed = fields.iter().any(|field| field.managed);
        Shape { size: round_up(end, align), align, managed, is_struct: true }
    }

    /// A struct that holds `len` values of this shape in place.
    pub fn repeated(self, len: u64) -> Shape {
        match len {
            0 => Shape::sequential(&[]),
            _ => Shape { size: self.size.saturating_mul(len), is_struct: true, ..self },
        }
    }

    /// Whether this is a reference itself, so that boxing it allocates nothing.
    pub fn is_reference(self) -> bool {
        self == Shape::REFERENCE
    }
}

/// The bytes that a class's fields take, after the `inherited` bytes of its base class.
pub fn class_fields(inherited: u64, fields: &[Shape]) -> u64 {
    let (mut end, mut fields) = (inherited, fields.to_vec());
    // Primitives fill the base's padding, for as long as one fits without padding of its own.
    while !end.is_multiple_of(WORD) {
        let fitting =
            (0..fields.len()).filter(|&i| !fields[i].is_struct && end.is_multiple_of(fields[i].size));
        let Some(largest) = fitting.max_by_key(|&i| fields[i].size) else { break };
        end = end.saturating_add(fields.remove(largest).size);
    }
    place_reordered(end, &fields)
}

/// The size of an object whose fields take `field_bytes`.
pub fn object_size(field_bytes: u64) -> u64 {
    round_up(OBJECT_HEADER.saturating_add(field_bytes), WORD).max(ARRAY_HEADER)
}

/// The size of an array of `len` elements of `stride` bytes.
#[inline]
pub fn array_size(stride: u64, len: u64) -> u64 {
    stride.saturating_mul(len).saturating_add(ARRAY_HEADER + WORD - 1) & !(WORD - 1)
}

/// Where `fields` end when they are placed in order from `start`.
fn place(start: u64, fields: &[Shape]) -> u64 {
    fields.iter().fold(start, |end, field| round_up(end, field.align).saturating_add(field.size))
}

/// The same, with references and primitives first, largest to smallest, and then the structs in order.
fn place_reordered(start: u64, fields: &[Shape]) -> u64 {
    let mut fields = fields.to_vec();
    fields.sort_by_key(|field| Reverse(if field.is_struct { 0 } else { field.size }));
    place(start, &fields)
}

fn alignment(fields: &[Shape]) -> u64 {
    fields.iter().map(|field| field.align).max().unwrap_or(1)
}

fn round_up(size: u64, align: u64) -> u64 {
    size.saturating_add(align - 1) & !(align - 1)
}
