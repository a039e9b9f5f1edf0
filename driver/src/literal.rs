//! Text inside the Go, the manifests and the JSON that zhbox writes for the `go` command.

/// `text` as a string literal of Go, or of JSON.
pub(crate) fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|c| match c {
        '"' | '\\' | '\u{feff}' | '\0'..' ' => format!("\\u{:04x}", c as u32),
        _ => c.to_string(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}
