//! Reads the TOML files that start with `format = N`.

use serde::Deserialize;
use serde::de::DeserializeOwned;

/// The format is checked first, since a later one may have keys that this one would refuse.
pub(crate) fn parse<T: DeserializeOwned>(text: &str, known: u32) -> Result<T, String> {
    #[derive(Deserialize)]
    struct Versioned {
        format: Option<u32>,
    }
    let Versioned { format } = toml::from_str(text).map_err(|error| error.to_string())?;
    match format {
        Some(format) if format == known => toml::from_str(text).map_err(|error| error.to_string()),
        Some(format) => Err(format!("it has format {format}, and this zhbox reads format {known}")),
        None => Err(format!("it must start with `format = {known}`")),
    }
}
