//! Decides which files belong to a build: file-name suffixes, `//go:build` and `// +build` lines.

use super::header::Header;
use super::{Config, Version};

const UNIX_SYSTEMS: [&str; 12] = [
    "aix",
    "android",
    "darwin",
    "dragonfly",
    "freebsd",
    "hurd",
    "illumos",
    "ios",
    "linux",
    "netbsd",
    "openbsd",
    "solaris",
];
const OTHER_SYSTEMS: [&str; 6] = ["js", "nacl", "plan9", "wasip1", "windows", "zos"];
const ARCHITECTURES: [&str; 24] = [
    "386",
    "amd64",
    "amd64p32",
    "arm",
    "armbe",
    "arm64",
    "arm64be",
    "loong64",
    "mips",
    "mipsle",
    "mips64",
    "mips64le",
    "mips64p32",
    "mips64p32le",
    "ppc",
    "ppc64",
    "ppc64le",
    "riscv",
    "riscv64",
    "s390",
    "s390x",
    "sparc",
    "sparc64",
    "wasm",
];
const PLATFORM_TAGS: [&str; 3] = ["amd64", "amd64.v1", "gc"];
/// The tags that go2cs converts with, which choose Go over assembly.
pub(super) const PURE_GO_TAGS: [&str; 2] = ["purego", "math_big_pure_go"];
const MAX_NESTING: u32 = 1000;

pub(super) fn is_system(name: &str) -> bool {
    UNIX_SYSTEMS.contains(&name) || OTHER_SYSTEMS.contains(&name)
}

impl Config {
    fn has_tag(&self, tag: &str) -> bool {
        let goos = self.goos.as_str();
        PLATFORM_TAGS.contains(&tag)
            || self.portable_tags.contains(&tag)
            || tag == goos
            || matches!((tag, goos), ("linux", "android") | ("solaris", "illumos") | ("darwin", "ios"))
            || (tag == "unix" && UNIX_SYSTEMS.contains(&goos))
            || release_tag(tag).is_some_and(|release| release <= self.version)
            || self.tags.iter().any(|set| set == tag)
    }

    /// Whether a file called `name` is Go source for this system and architecture.
    pub(super) fn wants_name(&self, name: &str) -> bool {
        let Some(stem) = name.strip_suffix(".go").filter(|_| !name.starts_with(['_', '.'])) else {
            return false;
        };
        let stem = stem.split('.').next().unwrap_or(stem);
        let Some((_, suffixes)) = stem.strip_suffix("_test").unwrap_or(stem).split_once('_') else {
            return true;
        };
        let mut suffixes = suffixes.rsplit('_');
        match (suffixes.next(), suffixes.next()) {
            (Some(arch), Some(system)) if ARCHITECTURES.contains(&arch) && is_system(system) => {
                self.has_tag(arch) && self.has_tag(system)
            }
            (Some(last), _) if ARCHITECTURES.contains(&last) || is_system(last) => self.has_tag(last),
            _ => true,
        }
    }

    /// Whether the build constraints of a file with this text hold.
    pub fn wants_text(&self, text: &str) -> bool {
        self.wants_header(&Header::scan(text)) == Ok(true)
    }

    /// Whether the constraints in `header` hold. The error is the offset of a malformed one.
    pub(super) fn wants_header(&self, header: &Header) -> Result<bool, usize> {
        match header.go_build {
            Some((offset, expression)) => self.satisfies(expression).ok_or(offset),
            None => Ok(header.plus_build.iter().all(|line| self.satisfies_legacy(line))),
        }
    }

    /// Whether the expression of a `//go:build` line holds; `None` if it is malformed.
    fn satisfies(&self, expression: &str) -> Option<bool> {
        let mut evaluator = Evaluator { config: self, rest: expression, depth: 0 };
        let holds = evaluator.any()?;
        evaluator.rest.trim().is_empty().then_some(holds)
    }

    /// Whether the text of a `// +build` line holds: spaces mean "or", and commas "and".
    fn satisfies_legacy(&self, line: &str) -> bool {
        let holds = |term: &str| term.strip_prefix('!').map_or(self.has_tag(term), |tag| !self.has_tag(tag));
        line.split_whitespace().any(|option| option.split(',').all(holds))
    }
}

fn release_tag(tag: &str) -> Option<Version> {
    Some(Version::new(tag.strip_prefix("go1.")?.parse().ok()?, 0))
}

struct Evaluator<'a> {
    config: &'a Config,
    rest: &'a str,
    depth: u32,
}

impl Evaluator<'_> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn any(&mut self) -> Option<bool> {
        let mut holds = self.all()?;
        while self.eat("||") {
            holds |= self.all()?;
        }
        Some(holds)
    }

    fn all(&mut self) -> Option<bool> {
        let mut holds = self.term()?;
        while self.eat("&&") {
            holds &= self.term()?;
        }
        Some(holds)
    }

    fn term(&mut self) -> Option<bool> {
        let negated = self.eat("!");
        let holds = if self.eat("(") { self.group()? } else { self.tag()? };
        Some(holds != negated)
    }

    fn group(&mut self) -> Option<bool> {
        self.depth += 1;
        let holds = if self.depth > MAX_NESTING { None } else { self.any() }?;
        self.depth -= 1;
        self.eat(")").then_some(holds)
    }

    fn tag(&mut self) -> Option<bool> {
        let end = self.rest.find(|c: char| !c.is_alphanumeric() && c != '_' && c != '.');
        let (tag, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        (!tag.is_empty()).then(|| self.config.has_tag(tag))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn linux() -> Config {
        Config::new("goroot".into(), Version::new(23, 12))
    }

    #[test]
    fn file_names() {
        for name in
            ["a.go", "windows.go", "a_linux_amd64_test.go", "a_unix.go", "a_windows_x.go", "a.b_js.go"]
        {
            assert!(linux().wants_name(name), "{name}");
        }
        for name in
            ["a.s", "_a.go", "a_js.go", "a_arm64.go", "a_windows_amd64.go", "a_ios_test.go", "a_js.pb.go"]
        {
            assert!(!linux().wants_name(name), "{name}");
        }
    }

    #[test]
    fn expressions() {
        for (expression, want) in [
            ("unix && !cgo", Some(true)),
            ("windows || linux && amd64", Some(true)),
            ("!(purego || js)", Some(false)),
            ("go1.23 && !go1.24", Some(true)),
            ("linux &&", None),
            ("(linux", None),
            ("linux amd64", None),
            (&"(".repeat(100_000), None),
        ] {
            assert_eq!(linux().satisfies(expression), want, "{expression}");
        }
        assert!(linux().satisfies_legacy("js linux,!386"));
        assert!(!linux().satisfies_legacy("js linux,386"));
    }
}
