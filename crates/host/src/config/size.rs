//! An amount of memory or disk space in `config.toml`.

use serde::de::Error;
use serde::{Deserialize, Deserializer};

use crate::messages::InvalidValue;

/// In bytes. Units are powers of 1024.
pub(super) struct Size(pub u64);

impl<'de> Deserialize<'de> for Size {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let size = String::deserialize(from).ok().and_then(|text| parse(&text));
        size.ok_or_else(|| Error::custom(InvalidValue::ExpectedSize))
    }
}

fn parse(text: &str) -> Option<Size> {
    let (number, unit) = text.split_at(text.find(|c: char| c.is_ascii_alphabetic())?);
    let unit: u64 = match unit.trim().to_ascii_lowercase().as_str() {
        "m" | "mb" | "mib" => 1 << 20,
        "g" | "gb" | "gib" => 1 << 30,
        "t" | "tb" | "tib" => 1 << 40,
        _ => return None,
    };
    let bytes = number.trim().parse::<f64>().ok()? * unit as f64;
    (bytes >= f64::from(1 << 20)).then_some(Size(bytes as u64))
}
