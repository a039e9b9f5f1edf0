//! Suggests what a misspelt name was meant to be.

use std::fs;
use std::path::{Component, Path};

/// How alike two names must be, from 0 to 1.
const LEAST_SIMILARITY: f64 = 0.6;

/// `; did you mean …?` with the candidate most like `name`, or nothing if none is close.
pub fn did_you_mean<S: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = S>) -> String {
    nearest(name, candidates).map_or(String::new(), |best| format!("; did you mean `{}`?", best.as_ref()))
}

/// What to say of a file or folder that `dir` lacks, if it has one that is spelt much the same.
pub(crate) fn misspelt_path(dir: &Path, pattern: &str) -> Option<String> {
    let path = Path::new(pattern);
    let is_import_path =
        matches!(path.components().next()?, Component::Normal(_)) && !pattern.ends_with(".go");
    let is_missing = |part: &&Path| !part.to_string_lossy().contains("...") && !dir.join(part).exists();
    let missing = path.ancestors().filter(|_| !is_import_path).filter(is_missing).last()?;
    let entries = fs::read_dir(dir.join(missing.parent()?)).ok()?.flatten();
    let mut names: Vec<String> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.retain(|name| name.ends_with(".go") == missing.extension().is_some_and(|it| it == "go"));
    names.sort();
    let mut meant = missing.with_file_name(nearest(missing.file_name()?.to_str()?, names)?);
    meant.extend(path.strip_prefix(missing).ok()?);
    Some(format!("{} does not exist; did you mean `{}`?", missing.display(), meant.display()))
}

fn nearest<S: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    let name = name.to_lowercase();
    let similarity = |text: &str| strsim::normalized_damerau_levenshtein(&name, &text.to_lowercase());
    // `nistec` is a good guess at `crypto/internal/nistec`, but a near miss of a whole name is better.
    let score = |text: &str| similarity(text).max(0.9 * similarity(text.rsplit('/').next().unwrap_or(text)));
    let scored = candidates.into_iter().map(|candidate| (score(candidate.as_ref()), candidate));
    let (score, best) = scored.reduce(|best, next| if next.0 > best.0 { next } else { best })?;
    (score >= LEAST_SIMILARITY).then_some(best)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_close_names_are_suggested() {
        let names = ["fmt", "strings", "crypto/internal/nistec"];
        assert_eq!(did_you_mean("stirngs", names), "; did you mean `strings`?");
        assert_eq!(did_you_mean("nistec", names), "; did you mean `crypto/internal/nistec`?");
        assert_eq!(did_you_mean("database", names), "");
    }
}
