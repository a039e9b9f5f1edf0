//! Lifts tests out of a package whose other tests need gc's own internals, as `runtime`'s do.

use std::collections::HashSet;

/// A test file with only `tests` of `source`, and the declarations and imports of it that they mention.
/// `source` is as gofmt leaves it, so each declaration starts a line.
pub(super) fn excerpt(source: &str, tests: &[&str]) -> String {
    let (imports, mut left): (Vec<_>, Vec<_>) =
        declarations(source).into_iter().partition(|it| it.starts_with("import"));
    let mut wanted: HashSet<String> = tests.iter().map(|&test| test.to_owned()).collect();
    let mut code = String::new();
    while let Some(index) = left.iter().position(|it| names(it).iter().any(|&name| wanted.contains(name))) {
        let declaration = left.remove(index);
        wanted.extend(words(&declaration).map(str::to_owned));
        code += &declaration;
    }
    let paths = imports
        .iter()
        .flat_map(|it| it.lines())
        .filter_map(|line| line.trim().strip_prefix('"')?.strip_suffix('"'));
    let is_used = |path: &&str| code.contains(&format!("{}.", path.rsplit('/').next().unwrap_or(path)));
    let imports: String = paths.filter(is_used).map(|path| format!("import \"{path}\"\n")).collect();
    format!("package excerpt\n{imports}{code}")
}

/// The top-level declarations, without their comments.
fn declarations(source: &str) -> Vec<String> {
    let mut all: Vec<String> = Vec::new();
    for line in source.lines().filter(|line| !line.trim_start().starts_with("//")) {
        if ["import ", "func ", "var ", "const ", "type "].iter().any(|keyword| line.starts_with(keyword)) {
            all.push(String::new());
        }
        all.last_mut().into_iter().for_each(|declaration| declaration.extend([line, "\n"]));
    }
    all
}

/// What a declaration declares. A method goes with its receiver's type.
fn names(declaration: &str) -> Vec<&str> {
    let (head, rest) = declaration.split_once('\n').unwrap_or((declaration, ""));
    match head.strip_prefix("func (").and_then(|it| it.split(')').next()) {
        Some(receiver) => words(receiver).last().into_iter().collect(),
        None if head.ends_with(" (") => rest.lines().filter_map(|line| words(line).next()).collect(),
        None => words(head).nth(1).into_iter().collect(),
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty() && *word != "_")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_test_brings_what_it_mentions_and_nothing_else() {
        let kept = "func TestA(t *testing.T) { _ = v }\nvar (\n\tv T\n)\ntype T int\nfunc (*T) M() {}\n";
        let source =
            format!("package p\nimport (\n\t\"os\"\n\t\"testing\"\n)\nfunc TestB() {{ os.Exit(1) }}\n{kept}");
        assert_eq!(excerpt(&source, &["TestA"]), format!("package excerpt\nimport \"testing\"\n{kept}"));
    }
}
