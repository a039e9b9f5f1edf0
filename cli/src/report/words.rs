//! How numbers and users' text are shown.

use std::fmt::Display;

/// `text` with nothing in it that a terminal would obey, or that XML forbids.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        let is_layout =
            matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}');
        match c {
            '\t' => shown.push(' '),
            _ if c.is_control() || is_layout => shown.extend(c.escape_default()),
            _ => shown.push(c),
        }
    }
    shown
}

/// The same for many lines, which keep their ends and their tabs.
pub fn printable_lines(text: &str) -> String {
    let piece = |piece: &str| {
        let kept = ["\r\n", "\n", "\t"].into_iter().find(|end| piece.ends_with(end)).unwrap_or_default();
        printable(&piece[..piece.len() - kept.len()]) + kept
    };
    text.split_inclusive(['\n', '\t']).map(piece).collect()
}

/// `word` as a POSIX shell takes it.
pub fn shell_word(word: &str) -> String {
    let is_plain = !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "+,-./=@_".contains(c));
    if is_plain { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

/// At most `limit` characters of `text`.
pub fn clipped(text: &str, limit: usize) -> String {
    match text.chars().nth(limit) {
        Some(_) => text.chars().take(limit - 1).chain(['…']).collect(),
        None => text.to_owned(),
    }
}

/// `number` with commas between its thousands.
pub fn grouped(number: u64) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), number % 1000),
    }
}

/// `total / count`, with two decimals unless it is whole.
pub fn average(total: u64, count: u64) -> String {
    let count = count.max(1);
    if total.is_multiple_of(count) {
        return grouped(total / count);
    }
    let hundredths = (u128::from(total) * 100 + u128::from(count) / 2) / u128::from(count);
    format!("{}.{:02}", grouped((hundredths / 100) as u64), hundredths % 100)
}

/// `1 object`, `2 objects`.
pub fn counted(number: impl Display, noun: &str) -> String {
    let number = number.to_string();
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_well() {
        assert_eq!([grouped(0), grouped(1_002_030)], ["0", "1,002,030"]);
        assert_eq!([average(3000, 3), average(2000, 3), average(999, 1000)], ["1,000", "666.67", "1.00"]);
    }

    #[test]
    fn text_cannot_steer_a_terminal_or_break_xml() {
        assert_eq!(printable("é\t\n\u{202e}\u{ffff}"), r"é \n\u{202e}\u{ffff}");
    }
}
