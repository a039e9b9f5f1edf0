//! The predeclared types, and their fixed ids.

use super::TypeId;

macro_rules! basic_types {
    ($($kind:ident $id:ident $name:literal $size:literal,)*) => {
        /// A predeclared type without structure, or the type of an untyped constant.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum BasicKind { $(#[doc = $name] $kind),* }

        impl BasicKind {
            /// Every kind, in the order of their ids.
            pub const ALL: &[BasicKind] = &[$(BasicKind::$kind),*];

            /// The type as Go prints it.
            pub fn name(self) -> &'static str {
                match self { $(BasicKind::$kind => $name),* }
            }

            /// The size in bytes on amd64. Untyped kinds have that of their default type.
            pub fn size(self) -> u64 {
                match self { $(BasicKind::$kind => $size),* }
            }
        }

        impl TypeId {
            $(#[doc = $name] pub const $id: TypeId = TypeId(BasicKind::$kind as u32);)*
        }
    };
}

basic_types! {
    Invalid INVALID "invalid type" 0,
    Bool BOOL "bool" 1,
    Int INT "int" 8,
    Int8 INT8 "int8" 1,
    Int16 INT16 "int16" 2,
    Int32 INT32 "int32" 4,
    Int64 INT64 "int64" 8,
    Uint UINT "uint" 8,
    Uint8 UINT8 "uint8" 1,
    Uint16 UINT16 "uint16" 2,
    Uint32 UINT32 "uint32" 4,
    Uint64 UINT64 "uint64" 8,
    Uintptr UINTPTR "uintptr" 8,
    Float32 FLOAT32 "float32" 4,
    Float64 FLOAT64 "float64" 8,
    Complex64 COMPLEX64 "complex64" 8,
    Complex128 COMPLEX128 "complex128" 16,
    String STRING "string" 16,
    UnsafePointer UNSAFE_POINTER "unsafe.Pointer" 8,
    UntypedBool UNTYPED_BOOL "untyped bool" 1,
    UntypedInt UNTYPED_INT "untyped int" 8,
    UntypedRune UNTYPED_RUNE "untyped rune" 4,
    UntypedFloat UNTYPED_FLOAT "untyped float" 8,
    UntypedComplex UNTYPED_COMPLEX "untyped complex" 16,
    UntypedString UNTYPED_STRING "untyped string" 16,
    UntypedNil UNTYPED_NIL "untyped nil" 8,
}

impl TypeId {
    /// `byte`
    pub const BYTE: TypeId = TypeId::UINT8;
    /// `rune`
    pub const RUNE: TypeId = TypeId::INT32;
    /// `any`
    pub const ANY: TypeId = TypeId(TypeId::UNTYPED_NIL.0 + 1);
    /// The empty tuple: the type of a call without results.
    pub const UNIT: TypeId = TypeId(TypeId::ANY.0 + 1);
    /// `error`
    pub const ERROR: TypeId = TypeId(TypeId::ANY.0 + 2);
    /// `comparable`
    pub const COMPARABLE: TypeId = TypeId(TypeId::ANY.0 + 3);

    /// The kind, if this very type is basic. [`Program::basic`](crate::Program::basic) sees through names.
    #[inline]
    pub fn as_basic(self) -> Option<BasicKind> {
        BasicKind::ALL.get(self.index()).copied()
    }

    /// Whether this is the type of an untyped constant, comparison or `nil`.
    #[inline]
    pub fn is_untyped(self) -> bool {
        (TypeId::UNTYPED_BOOL.0..=TypeId::UNTYPED_NIL.0).contains(&self.0)
    }

    /// The type that an untyped value takes where nothing asks for another. Other types stay as they are.
    pub fn defaulted(self) -> TypeId {
        match self {
            TypeId::UNTYPED_BOOL => TypeId::BOOL,
            TypeId::UNTYPED_INT => TypeId::INT,
            TypeId::UNTYPED_RUNE => TypeId::RUNE,
            TypeId::UNTYPED_FLOAT => TypeId::FLOAT64,
            TypeId::UNTYPED_COMPLEX => TypeId::COMPLEX128,
            TypeId::UNTYPED_STRING => TypeId::STRING,
            _ => self,
        }
    }
}

impl BasicKind {
    /// The type of this kind.
    pub fn id(self) -> TypeId {
        TypeId(self as u32)
    }

    /// Whether this is `bool`, typed or not.
    pub fn is_boolean(self) -> bool {
        matches!(self, Self::Bool | Self::UntypedBool)
    }

    /// Whether this is an integer type, typed or not.
    pub fn is_integer(self) -> bool {
        (Self::Int..=Self::Uintptr).contains(&self) || matches!(self, Self::UntypedInt | Self::UntypedRune)
    }

    /// Whether this is an unsigned integer type.
    pub fn is_unsigned(self) -> bool {
        (Self::Uint..=Self::Uintptr).contains(&self)
    }

    /// Whether this is a floating-point type, typed or not.
    pub fn is_float(self) -> bool {
        matches!(self, Self::Float32 | Self::Float64 | Self::UntypedFloat)
    }

    /// Whether this is a complex type, typed or not.
    pub fn is_complex(self) -> bool {
        matches!(self, Self::Complex64 | Self::Complex128 | Self::UntypedComplex)
    }

    /// Whether this is `string`, typed or not.
    pub fn is_string(self) -> bool {
        matches!(self, Self::String | Self::UntypedString)
    }

    /// Whether this is an integer, floating-point or complex type.
    pub fn is_numeric(self) -> bool {
        self.is_integer() || self.is_float() || self.is_complex()
    }

    /// Whether `<` applies.
    pub fn is_ordered(self) -> bool {
        self.is_integer() || self.is_float() || self.is_string()
    }

    /// Whether a constant can have this type.
    pub fn is_constant_type(self) -> bool {
        self.is_boolean() || self.is_numeric() || self.is_string()
    }
}
