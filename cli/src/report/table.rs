//! Aligned tables.

use std::collections::BTreeMap;
use std::fmt;

use unicode_width::UnicodeWidthStr;

use super::style::HEADING;
use super::words::printable;

/// A table whose first columns hold numbers, set to the right, and whose others hold text.
pub struct Table {
    numeric_columns: usize,
    rows: Vec<Vec<String>>,
    /// The lines that a terminal shows under a row, by its index.
    remarks: BTreeMap<usize, Vec<String>>,
}

impl Table {
    pub fn new(numeric: &[&str], textual: &[&str]) -> Self {
        let heading = numeric.iter().chain(textual).map(|&title| title.to_owned()).collect();
        Self { numeric_columns: numeric.len(), rows: vec![heading], remarks: BTreeMap::new() }
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        self.rows.push(cells.into_iter().map(|cell| printable(&cell)).collect());
    }

    /// Adds a line under the last row, which starts where the columns of text do.
    pub fn remark(&mut self, text: &str) {
        self.remarks.entry(self.rows.len() - 1).or_default().push(printable(text));
    }

    /// The heading, then the other rows.
    pub fn rows(&self) -> &[Vec<String>] {
        &self.rows
    }

    pub fn numeric_columns(&self) -> usize {
        self.numeric_columns
    }

    fn line(&self, row: &[String], widths: &[usize]) -> String {
        let cells = row.iter().zip(widths).enumerate().map(|(column, (cell, width))| {
            let padding = " ".repeat(width - cell.width());
            if column < self.numeric_columns {
                format!("  {padding}{cell}")
            } else {
                format!("  {cell}{padding}")
            }
        });
        cells.collect::<String>().trim_end().to_owned()
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let width = |column: usize| self.rows.iter().filter_map(|row| Some(row.get(column)?.width())).max();
        let widths: Vec<usize> = (0..self.rows[0].len()).filter_map(width).collect();
        writeln!(f, "{HEADING}{}{HEADING:#}", self.line(&self.rows[0], &widths))?;
        let indent: usize = widths[..self.numeric_columns].iter().map(|width| width + 2).sum();
        for (index, row) in self.rows.iter().enumerate().skip(1) {
            writeln!(f, "{}", self.line(row, &widths))?;
            for remark in self.remarks.get(&index).into_iter().flatten() {
                writeln!(f, "{:indent$}    {HEADING}{remark}{HEADING:#}", "")?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_line_up_and_text_stays_text() {
        let mut table = Table::new(&["n"], &["name", "note"]);
        table.row(["10", "世界x", "\x1b[2J"].map(String::from));
        let plain = anstream::adapter::strip_str(&table.to_string()).to_string();
        assert_eq!(plain, "   n  name   note\n  10  世界x  \\u{1b}[2J\n");
    }
}
