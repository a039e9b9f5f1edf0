//! The language version that a `//go:build` line implies.

use crate::GoVersion;

/// A parenthesised group being read. Its alternatives are joined by `||`, and their terms by `&&`.
#[derive(Default)]
struct Group {
    negated: bool,
    /// The version that the finished alternatives imply, if there are any.
    finished: Option<Option<GoVersion>>,
    current: Option<Option<GoVersion>>,
}

impl Group {
    /// Negation swaps "and" with "or". All of several conditions imply the newest; any one, the oldest.
    fn join(all: bool, left: Option<Option<GoVersion>>, right: Option<GoVersion>) -> Option<GoVersion> {
        left.map_or(right, |left| if all { left.max(right) } else { left.min(right) })
    }

    fn add_term(&mut self, version: Option<GoVersion>) {
        self.current = Some(Self::join(!self.negated, self.current, version));
    }

    fn end_alternative(&mut self) -> Option<GoVersion> {
        let version = Self::join(self.negated, self.finished, self.current.take().flatten());
        self.finished = Some(version);
        version
    }
}

/// The oldest version of Go that can satisfy `constraint`, if it demands one.
pub fn minimum_version(constraint: &str) -> Option<GoVersion> {
    if !constraint.contains("go1.") {
        return None;
    }
    let spaced = ["(", ")", "!", "&&", "||"]
        .iter()
        .fold(constraint.to_owned(), |text, mark| text.replace(mark, &format!(" {mark} ")));
    let (mut outer, mut group, mut not) = (Vec::new(), Group::default(), false);
    for word in spaced.split_whitespace() {
        let negated = group.negated != not;
        match word {
            "!" | "&&" => {}
            "||" => drop(group.end_alternative()),
            "(" => outer.push(std::mem::replace(&mut group, Group { negated, ..Group::default() })),
            ")" => {
                let version = group.end_alternative();
                group = outer.pop()?;
                group.add_term(version);
            }
            tag => group.add_term(GoVersion::parse(tag).filter(|_| !negated && tag.starts_with("go"))),
        }
        not = word == "!" && !not;
    }
    group.end_alternative()
}
