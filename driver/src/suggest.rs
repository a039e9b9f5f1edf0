//! Suggests what a misspelt name was meant to be.

/// How alike two names must be, from 0 to 1.
const LEAST_SIMILARITY: f64 = 0.6;

/// `; did you mean …?` with the candidate most like `name`, or nothing if none is close.
pub fn did_you_mean<S: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = S>) -> String {
    let name = name.to_lowercase();
    let similarity = |text: &str| strsim::normalized_damerau_levenshtein(&name, &text.to_lowercase());
    // `nistec` is a good guess at `crypto/internal/nistec`, but a near miss of a whole name is better.
    let score = |text: &str| similarity(text).max(0.9 * similarity(text.rsplit('/').next().unwrap_or(text)));
    let scored = candidates.into_iter().map(|candidate| (score(candidate.as_ref()), candidate));
    match scored.reduce(|best, next| if next.0 > best.0 { next } else { best }) {
        Some((score, best)) if score >= LEAST_SIMILARITY => format!("; did you mean `{}`?", best.as_ref()),
        _ => String::new(),
    }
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
