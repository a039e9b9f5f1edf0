//! Prices: what each allocation site's object adds to the meters.

use std::collections::BTreeMap;

use hashbrown::HashMap;
use zhbox_frontend::{Program, TypeId};
use zhbox_ir::emit::Library;
use zhbox_ir::mir::{Member, Object};

use crate::bill::Tally;
use crate::classes::Part;
use crate::clr::{self, Shape};
use crate::growth::dictionary_capacity;
use crate::shapes::Shapes;
use crate::{ClassError, Classes, Cost, Kind};

/// The size of a `Dictionary`'s bucket.
const BUCKET: u64 = 4;

/// What a site costs each time that it runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Price {
    /// Always the same.
    Fixed(Cost),
    /// An array whose elements take `stride` bytes each.
    Array { counted: bool, stride: u64 },
    /// The two arrays of a `Dictionary` whose entries take `stride` bytes each.
    Table { stride: u64 },
}

impl Price {
    /// The cost for this many elements, or for room for this many entries. A fixed price ignores the amount.
    #[inline]
    pub fn cost(self, amount: u64) -> Cost {
        match self {
            Price::Fixed(cost) => cost,
            Price::Array { counted, stride } => {
                Cost { counted: counted.into(), bytes: clr::array_size(stride, amount) }
            }
            Price::Table { stride } => match dictionary_capacity(amount) {
                0 => Cost::ZERO,
                len => uncounted(clr::array_size(BUCKET, len).saturating_add(clr::array_size(stride, len))),
            },
        }
    }
}

/// Prices the objects of one program under one rule set.
pub struct Pricer<'p> {
    shapes: Shapes<'p>,
    /// By object and dynamic type.
    parts: HashMap<(Object, Option<TypeId>), Vec<Part>>,
}

impl<'p> Pricer<'p> {
    /// A pricer for one state of the runtime library.
    pub fn new(program: &'p Program, library: &Library) -> Self {
        Pricer {
            shapes: Shapes::new(program, Classes::new(library), library.has_inline_arrays),
            parts: HashMap::new(),
        }
    }

    /// The price of an object. `dynamic` is the type that the site's amount names, if it names one.
    pub fn price(&mut self, object: &Object, dynamic: Option<TypeId>) -> Result<Price, ClassError> {
        Ok(match *object {
            Object::Backing { element, counted } => Price::Array { counted, stride: self.size_of(element) },
            Object::Text { counted } => Price::Array { counted, stride: 1 },
            Object::Boxed { ty, counted } => {
                Price::Fixed(match ty.or(dynamic).map(|ty| self.shapes.of(ty)) {
                    Some(shape) if !shape.is_reference() => {
                        Cost { counted: counted.into(), bytes: clr::object_size(shape.size) }
                    }
                    _ => Cost::ZERO,
                })
            }
            Object::References(len) => Price::Fixed(uncounted(clr::array_size(Shape::REFERENCE.size, len))),
            Object::Elided(_) => Price::Fixed(Cost { counted: 1, bytes: 0 }),
            Object::OnStack { ref object, len } => {
                Price::Fixed(Cost { bytes: 0, ..self.price(object, None)?.cost(len) })
            }
            Object::DisplayClass(ref members) => {
                let fields: Vec<Shape> = members.iter().map(|&member| self.member(member)).collect();
                Price::Fixed(uncounted(clr::object_size(clr::class_fields(0, &fields))))
            }
            Object::MapTable { key, value } => {
                let arguments = vec![self.shapes.of(key), self.shapes.of(value)];
                Price::Table { stride: self.shapes.classes.shape("map-entry", arguments)?.size }
            }
            _ => Price::Fixed(self.parts(object, dynamic)?.iter().map(|part| part.cost).sum()),
        })
    }

    /// The bytes that the JIT saves each time by keeping an object on the stack.
    pub fn on_stack(&mut self, object: &Object) -> u64 {
        let Object::OnStack { object, len } = object else { return 0 };
        self.price(object, None).map_or(0, |price| price.cost(*len).bytes)
    }

    /// The size of a value of a Go type in a CLR field or array.
    pub fn size_of(&mut self, ty: TypeId) -> u64 {
        self.shapes.of(ty).size
    }

    /// Where a bill files an object, or the first of a group.
    pub fn kind(&self, object: &Object) -> Kind {
        if let Object::OnStack { object, .. } = object {
            return self.kind(object);
        }
        let of_class = || class_of(object).map(|(name, _)| self.shapes.classes.kind(name));
        object.kind().or_else(of_class).unwrap_or_default()
    }

    /// Shares out a site's tally among the kinds of object that it makes. Free sites drop out.
    pub fn split(&mut self, object: &Object, mut tally: Tally) -> BTreeMap<Kind, Tally> {
        let main = self.kind(object);
        let mut kinds: BTreeMap<Kind, Tally> = BTreeMap::new();
        // A class with a dynamic type argument has no fixed parts, and stays whole.
        for part in self.parts(object, None).into_iter().flatten().filter(|part| part.kind != main) {
            let cost = part.cost.times(tally.times);
            kinds.entry(part.kind).or_insert(Tally { times: tally.times, ..Tally::default() }).cost += cost;
            tally.cost = tally.cost - cost;
        }
        if tally.cost != Cost::ZERO || matches!(main, Kind::Opaque | Kind::Work) {
            kinds.insert(main, tally);
        }
        kinds
    }

    /// The objects of the class table that `object` stands for, if any.
    fn parts(&mut self, object: &Object, dynamic: Option<TypeId>) -> Result<Vec<Part>, ClassError> {
        let Some((name, arguments)) = class_of(object) else { return Ok(Vec::new()) };
        let key = (object.clone(), dynamic);
        if let Some(parts) = self.parts.get(&key) {
            return Ok(parts.clone());
        }
        let arguments = arguments.iter().chain(&dynamic).map(|&ty| self.shapes.of(ty)).collect();
        let mut parts = self.shapes.classes.parts(name, arguments)?;
        if let Object::Without(kinds, _) = object {
            parts.retain(|part| !kinds.contains(&part.kind));
        }
        Ok(self.parts.entry(key).or_insert(parts).clone())
    }

    fn member(&mut self, member: Member) -> Shape {
        match member {
            Member::Value(ty) => self.shapes.of(ty),
            Member::Reference => Shape::REFERENCE,
        }
    }
}

/// The entry of the class table that describes an object, with its type arguments.
fn class_of(object: &Object) -> Option<(&str, &[TypeId])> {
    use std::slice::from_ref;
    match object {
        Object::Box(ty) => Some(("box", from_ref(ty))),
        Object::FieldBox(ty) => Some(("field-box", from_ref(ty))),
        Object::ElementBox(ty) => Some(("element-box", from_ref(ty))),
        Object::Delegate => Some(("delegate", &[])),
        Object::Class { name, arguments } => Some((name, arguments)),
        Object::Without(_, object) => class_of(object),
        _ => None,
    }
}

fn uncounted(bytes: u64) -> Cost {
    Cost { counted: 0, bytes }
}
