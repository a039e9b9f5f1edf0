//! What a program is told about how it was started, and the matching of `-run` patterns.

use hashbrown::HashMap;

use crate::memory::Str;
use crate::shim::shims;
use crate::{Fallible, Machine, Regexp};

shims! {
    pub(super) fn find;
    "internal/zhbox.Args" => args,
    "internal/zhbox.Environ" => environ,
    "runtime.toolchain" => toolchain,
    "testing.matchPattern" => match_pattern,
}

/// Compiled patterns, by their text.
pub(super) type Patterns = HashMap<String, Result<Regexp, String>>;

fn args(machine: &mut Machine) -> Fallible<Str> {
    machine.new_string(&terminated(&machine.config.args))
}

fn environ(machine: &mut Machine) -> Fallible<Str> {
    machine.new_string(&terminated(&machine.config.env))
}

fn terminated(items: &[String]) -> Vec<u8> {
    items.iter().flat_map(|item| item.bytes().chain([0])).collect()
}

fn toolchain(machine: &mut Machine) -> Fallible<(Str, Str)> {
    let (root, version) = (machine.config.goroot.clone(), machine.config.go_version.clone());
    Ok((machine.new_string(root.as_os_str().as_encoded_bytes())?, machine.new_string(version.as_bytes())?))
}

fn match_pattern(machine: &mut Machine, pattern: Str, text: Str) -> Fallible<(bool, Str)> {
    let (pattern, text) = (machine.memory.text(pattern)?, machine.memory.text(text)?);
    let compiled = machine.shims.patterns.entry(pattern).or_insert_with_key(|pattern| Regexp::new(pattern));
    match compiled.as_ref().map(|regex| regex.is_match(&text)).map_err(ToString::to_string) {
        Ok(matches) => Ok((matches, Str::default())),
        Err(problem) => Ok((false, machine.new_string(problem.as_bytes())?)),
    }
}
