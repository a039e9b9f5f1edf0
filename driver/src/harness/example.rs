//! Reads the output that an example function expects from the last comment in its body.

/// What an example must print.
#[derive(Debug, PartialEq)]
pub(super) struct Expected {
    pub output: String,
    pub is_unordered: bool,
}

/// `None` if the example has no output comment, in which case it is not run.
pub(super) fn expected_output(body: &str) -> Option<Expected> {
    let text = text_of(&last_comment_group(body));
    let after = |prefix: &str| {
        let (start, rest) = text.trim_start().split_at_checked(prefix.len())?;
        start.eq_ignore_ascii_case(prefix).then(|| rest.trim().to_owned())
    };
    let ordered = after("output:").map(|output| Expected { output, is_unordered: false });
    ordered.or_else(|| Some(Expected { output: after("unordered output:")?, is_unordered: true }))
}

/// The last run of comments that no code and no blank line divides, without their markers.
fn last_comment_group(code: &str) -> Vec<&str> {
    let (mut group, mut rest) = (Vec::new(), code);
    // What lies between the last comment and here, and whether that comment trailed code.
    let (mut gap_start, mut trailed_code) = (0, false);
    while let Some(start) = rest.find(['"', '`', '\'', '/']) {
        let gap = &code[gap_start..code.len() - rest.len() + start];
        let (comment, after) = next_token(&rest[start..]);
        rest = after;
        let Some(comment) = comment else { continue };
        if !gap.trim().is_empty() || gap.matches('\n').count() > usize::from(!trailed_code) {
            group.clear();
            trailed_code = !gap.rsplit('\n').next().unwrap_or(gap).trim().is_empty();
        }
        group.push(comment);
        gap_start = code.len() - rest.len();
    }
    group
}

/// Passes over the comment, literal or slash that starts `text`. Returns a comment's text, and the rest.
fn next_token(text: &str) -> (Option<&str>, &str) {
    if let Some(line) = text.strip_prefix("//") {
        let (comment, rest) = line.split_at(line.find('\n').unwrap_or(line.len()));
        return (Some(comment.strip_prefix(' ').unwrap_or(comment)), rest);
    }
    if let Some((comment, rest)) = text.strip_prefix("/*").and_then(|inside| inside.split_once("*/")) {
        return (Some(comment), rest);
    }
    let mut chars = text.chars();
    if let Some(quote) = chars.next().filter(|&first| first != '/') {
        while let Some(next) = chars.next().filter(|&next| next != quote) {
            if next == '\\' && quote != '`' {
                chars.next();
            }
        }
    }
    (None, chars.as_str())
}

/// Joins comments as `go/ast` does: no trailing spaces, and no two blank lines together.
fn text_of(comments: &[&str]) -> String {
    let mut lines: Vec<&str> =
        comments.iter().flat_map(|comment| comment.split('\n')).map(str::trim_end).collect();
    lines.dedup_by(|a, b| a.is_empty() && b.is_empty());
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_last_comment_counts() {
        for (body, want) in [
            ("{\n// Output:\n// a \r\n//\n//\n//  b\n}", Some(("a\n\n b", false))),
            ("{\nf('\"', `\\`, 1/2) // note\n/* unordered OUTPUT: a */\n}", Some(("a", true))),
            ("{\n// Output:\n}", Some(("", false))),
            ("{\n// Output: a\n\n// note\n}", None),
            ("{\n// note\n// Output: a\n}", None),
            ("{\nf(\"\\\" // Output: a\")\n}", None),
        ] {
            let want =
                want.map(|(output, is_unordered)| Expected { output: output.to_owned(), is_unordered });
            assert_eq!(expected_output(body), want, "{body}");
        }
    }
}
