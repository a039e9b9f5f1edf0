//! The kinds of object that a bill tells apart.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What an object is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// A `ж<T>` that holds a variable, or stands for nil or a native address.
    Box,
    /// The `T[1]` that a box of an unmanaged type keeps its value in.
    Slot,
    /// A `ж<T>` that names a field.
    FieldRef,
    /// A `ж<T>` that names an element.
    ElementRef,
    /// The `T[]` behind an array or a slice.
    Backing,
    /// The bytes of a string.
    String,
    /// A struct or number that the CLR boxes.
    Boxing,
    /// What makes a value satisfy a C# interface.
    Adapter,
    /// A func value.
    Delegate,
    /// The display class that holds captured variables.
    Closure,
    /// The state of a `range` loop.
    Enumerator,
    /// A map, or its table.
    Map,
    /// A channel, or the state of a wait or a `select`.
    Channel,
    /// The state behind a lock or a wait.
    Lock,
    /// A goroutine's thread.
    Goroutine,
    /// What keeps an object at one address.
    Pin,
    /// Any other object of the runtime library.
    #[default]
    Runtime,
    /// Work whose size the CLR decides.
    Opaque,
    /// No object: bounds checks and the like, which only `count-work` counts.
    Work,
}

impl Kind {
    /// The kinds of object that stand for an address.
    pub const BOXES: &[Kind] = &[Kind::Box, Kind::Slot, Kind::FieldRef, Kind::ElementRef];
}

/// The name that reports and JSON use, such as `field-ref`.
impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
