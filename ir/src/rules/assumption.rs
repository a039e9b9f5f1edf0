//! An idea that is priced before any rule models it: some objects are taken to be free, or to be made once.

use std::fmt;

use serde::Deserialize;

use super::FuncName;
use crate::Kind;

/// The objects that match every selector which is given, and what they are taken to cost.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Assumption {
    pub kind: Option<Kind>,
    pub operation: Option<String>,
    /// What a bill says that the object is made for, such as `main.T` or `[]uint8`.
    #[serde(rename = "type")]
    pub ty: Option<String>,
    /// With `functions`, the code that makes the objects. Neither means all code.
    #[serde(default)]
    pub packages: Vec<String>,
    #[serde(default)]
    pub functions: Vec<FuncName>,
    pub cost: AssumedCost,
}

/// What an assumed object costs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum AssumedCost {
    Free,
    /// Each site pays the first time that it runs, as if it then kept the object.
    Once,
}

/// Go's aliases, with the names that bills use.
const ALIASES: [(&str, &str); 3] = [("byte", "uint8"), ("rune", "int32"), ("any", "interface {}")];

impl Assumption {
    /// Whether it names no packages and no functions.
    pub fn is_everywhere(&self) -> bool {
        self.packages.is_empty() && self.functions.is_empty()
    }

    /// Whether it takes in an object of this operation, made for this type.
    pub(crate) fn selects(&self, operation: &str, ty: impl FnOnce() -> String) -> bool {
        self.operation.as_deref().is_none_or(|wanted| wanted == operation)
            && self.ty.as_deref().is_none_or(|wanted| without_aliases(wanted) == without_aliases(&ty()))
    }
}

fn without_aliases(ty: &str) -> String {
    let is_punctuation = |c: char| !c.is_alphanumeric() && c != '.' && c != '_';
    let pieces = ty.split_inclusive(is_punctuation).flat_map(|piece| {
        let word = piece.trim_end_matches(is_punctuation);
        [ALIASES.iter().find(|alias| alias.0 == word).map_or(word, |alias| alias.1), &piece[word.len()..]]
    });
    pieces.collect()
}

impl fmt::Display for Assumption {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind {
            Some(kind) => write!(f, "assumption: each {kind}")?,
            None => f.write_str("assumption: each object")?,
        }
        self.operation.iter().try_for_each(|operation| write!(f, " of {operation}"))?;
        self.ty.iter().try_for_each(|ty| write!(f, " for {ty}"))?;
        if !self.is_everywhere() {
            let places =
                self.packages.iter().map(String::as_str).chain(self.functions.iter().map(FuncName::as_str));
            write!(f, " in {}", Vec::from_iter(places).join(", "))?;
        }
        f.write_str(if self.cost == AssumedCost::Free { " is free" } else { " is made once" })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_alias_is_replaced_only_as_a_whole_word() {
        assert_eq!(without_aliases("map[rune][]byte"), "map[int32][]uint8");
        assert_eq!(without_aliases("*bytes.Buffer"), "*bytes.Buffer");
    }
}
