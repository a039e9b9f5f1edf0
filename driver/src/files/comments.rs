//! Carries a TOML file's comments over to the text that replaces it.

use toml_edit::{Decor, DocumentMut, Item, RawString, Table, TableLike};

/// `fresh` with the comments and the line ends of `old`. A comment on something that is gone goes with it.
pub(crate) fn with_comments_of(old: &str, fresh: &str) -> String {
    let (Ok(from), Ok(mut to)) = (old.parse::<DocumentMut>(), fresh.parse::<DocumentMut>()) else {
        return fresh.to_owned();
    };
    copy(from.as_table(), to.as_table_mut());
    to.set_trailing(from.trailing().clone());
    let text = to.to_string().replace("\r\n", "\n");
    if old.contains("\r\n") { text.replace('\n', "\r\n") } else { text }
}

fn copy(from: &dyn TableLike, to: &mut Table) {
    for (mut key, item) in to.iter_mut() {
        let Some((old_key, old)) = from.get_key_value(key.get()) else { continue };
        match item {
            Item::Value(value) => {
                keep(old_key.leaf_decor(), key.leaf_decor_mut());
                old.as_value().into_iter().for_each(|old| keep(old.decor(), value.decor_mut()));
            }
            Item::Table(table) => {
                // What is now a table may have been written on one line.
                keep(old.as_table().map_or(old_key.leaf_decor(), Table::decor), table.decor_mut());
                old.as_value().into_iter().for_each(|old| keep(old.decor(), table.decor_mut()));
                old.as_table_like().into_iter().for_each(|old| copy(old, table));
                if table.decor().prefix().and_then(RawString::as_str).is_some_and(|it| it.contains('#')) {
                    table.set_implicit(false);
                }
            }
            _ => {}
        }
    }
}

fn keep(from: &Decor, to: &mut Decor) {
    let comment =
        |text: Option<&RawString>| text?.as_str().filter(|text| text.contains('#')).map(str::to_owned);
    comment(from.prefix()).into_iter().for_each(|text| to.set_prefix(text));
    comment(from.suffix()).into_iter().for_each(|text| to.set_suffix(text));
}
