//! A suite's list of the divergences that are known, and edits to it that leave the rest of its text alone.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, RawString, Table, value};

use crate::files;

const FORMAT: u32 = 1;
const FORMAT_KEY: &str = "format";
const ENTRIES_KEY: &str = "divergence";

/// A divergence that is known.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Expected {
    pub case: String,
    /// The function or the test, or `main`.
    pub name: String,
    pub rules: String,
    pub causes: Vec<String>,
    #[serde(default)]
    pub note: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct List {
    #[serde(rename = "format")]
    _format: u32,
    #[serde(default)]
    divergence: Vec<Expected>,
}

/// What a run found of one item.
pub(super) struct Edit<'a> {
    /// Its case, name and rules.
    pub key: [&'a str; 3],
    /// There are none if it no longer diverges.
    pub causes: Option<Vec<String>>,
}

const KEY_FIELDS: [&str; 3] = ["case", "name", "rules"];

/// The entries of a list.
pub(super) fn parse(text: &str) -> Result<Vec<Expected>, String> {
    let is_numbered =
        text.parse::<DocumentMut>().map_err(|error| error.to_string())?.contains_key(FORMAT_KEY);
    let text = if is_numbered { text.to_owned() } else { edited(text, &[])? };
    Ok(files::parse_versioned::<List>(&text, FORMAT)?.divergence)
}

/// `text` with these edits. A list without a number has the first format.
pub(super) fn edited(text: &str, edits: &[Edit]) -> Result<String, String> {
    let mut document: DocumentMut = text.parse().map_err(|error: toml_edit::TomlError| error.to_string())?;
    document.entry(FORMAT_KEY).or_insert(value(i64::from(FORMAT)));
    let mut entries = match document.remove(ENTRIES_KEY).map(Item::into_array_of_tables) {
        Some(Ok(entries)) => entries,
        Some(Err(item)) if item.as_array().is_none_or(|array| !array.is_empty()) => {
            return Err(format!("`{ENTRIES_KEY}` must be a list of tables"));
        }
        _ => ArrayOfTables::new(),
    };
    let mut edits: BTreeMap<_, _> = edits.iter().map(|it| (it.key.map(str::to_owned), &it.causes)).collect();
    let mut orphaned = String::new();
    for mut entry in std::mem::take(&mut entries) {
        let key =
            KEY_FIELDS.map(|field| entry.get(field).and_then(Item::as_str).unwrap_or_default().to_owned());
        let heading = entry.decor().prefix().and_then(RawString::as_str).unwrap_or_default().to_owned();
        match edits.remove(&key) {
            // The comments above an entry may speak of the whole file, or of those that follow.
            Some(None) => {
                orphaned.extend(heading.contains('#').then_some(heading));
                continue;
            }
            Some(Some(causes)) => set_causes(&mut entry, causes),
            None => {}
        }
        let heading = std::mem::take(&mut orphaned) + &heading;
        entry.decor_mut().set_prefix(if heading.starts_with(['\n', '\r']) {
            heading
        } else {
            format!("\n{heading}")
        });
        entries.push(entry);
    }
    for (key, causes) in edits.into_iter().filter_map(|(key, causes)| Some((key, causes.as_ref()?))) {
        let mut entry = Table::from_iter(KEY_FIELDS.into_iter().zip(key));
        set_causes(&mut entry, causes);
        entry.decor_mut().set_prefix(std::mem::take(&mut orphaned) + "\n");
        entries.push(entry);
    }
    document.insert(ENTRIES_KEY, Item::ArrayOfTables(entries));
    document.set_trailing(orphaned + document.trailing().as_str().unwrap_or_default());
    let edited = document.to_string().replace("\r\n", "\n");
    Ok(if text.contains("\r\n") { edited.replace('\n', "\r\n") } else { edited })
}

/// A comment at the end of the line stays.
fn set_causes(entry: &mut Table, causes: &[String]) {
    let mut array = Array::from_iter(causes);
    if let Some(old) = entry.get("causes").and_then(Item::as_value) {
        *array.decor_mut() = old.decor().clone();
    }
    entry["causes"] = value(array);
}
