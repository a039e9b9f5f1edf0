//! The runtime library's classes and structs as data, and the edits that rules make to them.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;
use zhbox_ir::emit::Library;
use zhbox_ir::rules::ClassEdit;

use crate::clr::{self, Shape};
use crate::{Cost, Kind};

/// How deeply types may nest, which also stops a struct that holds itself.
const MAX_DEPTH: usize = 32;

static TABLE: LazyLock<Table> =
    LazyLock::new(|| toml::from_str(include_str!("../data/runtime.toml")).expect("the class table is valid"));

#[derive(Deserialize)]
struct Table {
    class: BTreeMap<String, Class>,
}

/// An entry of the table, whose header describes these keys.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Class {
    layout: Option<StructLayout>,
    kind: Kind,
    counted: u64,
    params: Vec<String>,
    base: Option<String>,
    fields: Vec<String>,
    with: Vec<String>,
    with_if_unmanaged: Vec<String>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
enum StructLayout {
    Sequential,
    Auto,
}

/// Why a class cannot be edited or priced.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ClassError {
    #[error("the runtime library has no class or type `{0}`")]
    Unknown(String),
    #[error("class `{class}` has no field `{field}`")]
    NoField { class: String, field: String },
    #[error("the field `{0}` must be written as `name: type`")]
    BadField(String),
    #[error("`{name}` takes {wanted} type arguments, not {given}")]
    Arguments { name: String, wanted: usize, given: usize },
    #[error("`{0}` is a class, so a field that holds it has the type `ref`")]
    NotAStruct(String),
    #[error("a class contains itself, or nests more than {MAX_DEPTH} deep")]
    TooDeep,
}

type Result<T> = std::result::Result<T, ClassError>;

/// One of the objects that are made together.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Part {
    pub kind: Kind,
    pub cost: Cost,
}

/// The runtime library under one rule set.
#[derive(Clone, Debug)]
pub struct Classes {
    classes: Cow<'static, BTreeMap<String, Class>>,
}

/// A class with its type arguments.
struct Instance<'c> {
    classes: &'c Classes,
    class: &'c Class,
    arguments: Vec<Shape>,
    depth: usize,
}

impl Classes {
    /// The classes of a library, whose edits must be ones that [`Classes::checked`] accepts.
    pub fn new(library: &Library) -> Classes {
        let mut classes = Classes { classes: Cow::Borrowed(&TABLE.class) };
        let applied = library.edits.iter().try_for_each(|edit| classes.edit(edit));
        applied.map(|()| classes).expect("the edits were checked when the rules were read")
    }

    /// The classes of a library, or the fault of the first edit that does not apply.
    pub fn checked(library: impl Into<Library>) -> Result<Classes> {
        let mut classes = Classes { classes: Cow::Borrowed(&TABLE.class) };
        library
            .into()
            .edits
            .iter()
            .try_for_each(|edit| classes.edit(edit).and_then(|()| classes.validate()))?;
        Ok(classes)
    }

    /// The names of the classes and structs.
    pub fn names() -> impl Iterator<Item = &'static str> {
        TABLE.class.keys().map(String::as_str)
    }

    fn edit(&mut self, edit: &ClassEdit) -> Result<()> {
        let class = self
            .classes
            .to_mut()
            .get_mut(&edit.class)
            .ok_or_else(|| ClassError::Unknown(edit.class.clone()))?;
        for name in &edit.remove {
            let index = class.fields.iter().position(|field| field.split(':').next() == Some(name));
            let missing = || ClassError::NoField { class: edit.class.clone(), field: name.clone() };
            class.fields.remove(index.ok_or_else(missing)?);
        }
        class.fields.extend_from_slice(&edit.add);
        class.with.extend_from_slice(&edit.with);
        Ok(())
    }

    /// Lays out every entry, so that no later look-up can fail for a reason in the table.
    fn validate(&self) -> Result<()> {
        self.classes.iter().try_for_each(|(name, class)| {
            self.parts(name, vec![Shape::primitive(1); class.params.len()]).map(drop)
        })
    }

    /// The shape of a struct of the table.
    pub(crate) fn shape(&self, name: &str, arguments: Vec<Shape>) -> Result<Shape> {
        self.instance(name, arguments, 0)?.as_struct(name)
    }

    /// An instance of a class, then whatever is made with it.
    pub(crate) fn parts(&self, name: &str, arguments: Vec<Shape>) -> Result<Vec<Part>> {
        self.instance(name, arguments, 0)?.parts()
    }

    /// The kind of a class.
    pub(crate) fn kind(&self, name: &str) -> Kind {
        self.classes.get(name).map(|class| class.kind).unwrap_or_default()
    }

    fn instance(&self, name: &str, arguments: Vec<Shape>, depth: usize) -> Result<Instance<'_>> {
        let class = self.classes.get(name).ok_or_else(|| ClassError::Unknown(name.into()))?;
        let (wanted, given) = (class.params.len(), arguments.len());
        if wanted != given {
            return Err(ClassError::Arguments { name: name.into(), wanted, given });
        }
        Ok(Instance { classes: self, class, arguments, depth })
    }
}

impl<'c> Instance<'c> {
    fn as_struct(&self, name: &str) -> Result<Shape> {
        match self.class.layout.ok_or_else(|| ClassError::NotAStruct(name.into()))? {
            StructLayout::Sequential => Ok(Shape::sequential(&self.fields()?)),
            StructLayout::Auto => Ok(Shape::auto(&self.fields()?)),
        }
    }

    fn parts(&self) -> Result<Vec<Part>> {
        let cost = Cost { counted: self.class.counted, bytes: clr::object_size(self.field_bytes()?) };
        let mut parts = vec![Part { kind: self.class.kind, cost }];
        for companion in &self.class.with {
            parts.extend(self.resolve(companion, 0)?.parts()?);
        }
        for companion in &self.class.with_if_unmanaged {
            let companion = self.resolve(companion, 0)?;
            if companion.arguments.iter().all(|argument| !argument.managed) {
                parts.extend(companion.parts()?);
            }
        }
        Ok(parts)
    }

    fn field_bytes(&self) -> Result<u64> {
        let inherited =
            self.class.base.as_ref().map_or(Ok(0), |base| self.resolve(base, 0)?.field_bytes())?;
        Ok(clr::class_fields(inherited, &self.fields()?))
    }

    fn fields(&self) -> Result<Vec<Shape>> {
        let shape = |field: &String| {
            let (_, ty) = field.split_once(':').ok_or_else(|| ClassError::BadField(field.clone()))?;
            self.shape_of(ty, 0)
        };
        self.class.fields.iter().map(shape).collect()
    }

    /// The shape of a type that is written inside this class, `nesting` type arguments deep.
    fn shape_of(&self, ty: &str, nesting: usize) -> Result<Shape> {
        Ok(match ty.trim() {
            "ref" => Shape::REFERENCE,
            "bool" | "i8" => Shape::primitive(1),
            "i16" => Shape::primitive(2),
            "i32" => Shape::primitive(4),
            "i64" => Shape::primitive(8),
            ty => match self.class.params.iter().position(|param| param == ty) {
                Some(index) => self.arguments[index],
                None => self.resolve(ty, nesting)?.as_struct(ty)?,
            },
        })
    }

    /// The entry that `name` or `name<arguments>` means inside this class.
    fn resolve(&self, ty: &str, nesting: usize) -> Result<Instance<'c>> {
        if self.depth + nesting >= MAX_DEPTH {
            return Err(ClassError::TooDeep);
        }
        let (name, arguments) = match ty.strip_suffix('>').and_then(|ty| ty.split_once('<')) {
            Some((name, list)) => {
                (name, split_arguments(list).map(|ty| self.shape_of(ty, nesting + 1)).collect::<Result<_>>()?)
            }
            None => (ty, Vec::new()),
        };
        self.classes.instance(name, arguments, self.depth + 1)
    }
}

/// Splits at the commas that are outside any `<>`.
fn split_arguments(list: &str) -> impl Iterator<Item = &str> {
    let mut open = 0;
    list.split(move |c| {
        open += i32::from(c == '<') - i32::from(c == '>');
        c == ',' && open == 0
    })
}

#[cfg(test)]
mod tests {
    use zhbox_ir::{Rule, RuleSet};

    use super::*;

    fn edited(edit: &str) -> Result<Classes> {
        Classes::checked(Library { edits: vec![toml::from_str(edit).unwrap()], has_inline_arrays: false })
    }

    #[test]
    fn the_table_is_valid_and_each_rules_edits_apply() {
        for &rule in Rule::ALL {
            assert_eq!(Classes::checked(&RuleSet::default().with(rule)).and_then(|it| it.validate()), Ok(()));
        }
    }

    #[test]
    fn a_field_in_the_base_grows_every_box() {
        let classes = edited("class = 'box-base'\nadd = ['m_extra: ref']").unwrap();
        for name in ["box", "field-box", "element-box"] {
            assert_eq!(classes.parts(name, vec![Shape::primitive(8)]).unwrap()[0].cost.bytes, 112 + 8);
        }
    }

    #[test]
    fn a_bad_edit_names_its_fault() {
        for (edit, message) in [
            ("class = 'crate'", "the runtime library has no class or type `crate`"),
            ("class = 'slice'\nremove = ['m_high']", "class `slice` has no field `m_high`"),
            ("class = 'slice'\nadd = ['ref']", "the field `ref` must be written as `name: type`"),
            ("class = 'slice'\nadd = ['x: tuple<ref>']", "`tuple` takes 2 type arguments, not 1"),
            (
                "class = 'slice'\nadd = ['x: pin']",
                "`pin` is a class, so a field that holds it has the type `ref`",
            ),
            ("class = 'slice'\nadd = ['x: slice']", "a class contains itself, or nests more than 32 deep"),
            ("class = 'pin'\nwith = ['pin']", "a class contains itself, or nests more than 32 deep"),
        ] {
            assert_eq!(edited(edit).unwrap_err().to_string(), message);
        }
    }
}
