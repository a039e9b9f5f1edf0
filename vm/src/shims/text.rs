//! Conversions between strings, bytes, runes and floats, for package `runtime`.

use crate::memory::{Slice, Str};
use crate::shim::shims;
use crate::{Fallible, Machine};

shims! {
    pub(super) fn find;
    "runtime.bytesToString" => bytes_to_string,
    "runtime.stringToBytes" => string_to_bytes,
    "runtime.runesToString" => runes_to_string,
    "runtime.stringToRunes" => string_to_runes,
    "runtime.runeToString" => rune_to_string,
    "runtime.decoderune" => decode_rune,
    "runtime.scientific" => scientific,
}

const RUNE_SIZE: u64 = 4;

fn bytes_to_string(machine: &mut Machine, bytes: Slice) -> Fallible<Str> {
    if bytes.len == 0 {
        return Ok(Str::default());
    }
    Ok(string_to_bytes(machine, bytes.into())?.into())
}

fn string_to_bytes(machine: &mut Machine, text: Str) -> Fallible<Slice> {
    let data = machine.allocate(text.len, false)?;
    machine.memory.copy(data, text.data, text.len)?;
    Ok(Slice { data, len: text.len, cap: text.len })
}

fn runes_to_string(machine: &mut Machine, runes: Slice) -> Fallible<Str> {
    let (runes, _) = machine.memory.bytes(runes.data, runes.len.saturating_mul(RUNE_SIZE))?.as_chunks();
    let text: String = runes.iter().map(|&rune| character(i32::from_le_bytes(rune).into())).collect();
    machine.new_string(text.as_bytes())
}

fn string_to_runes(machine: &mut Machine, text: Str) -> Fallible<Slice> {
    let mut rest = machine.memory.str(text)?;
    let mut runes = Vec::with_capacity(rest.len());
    while !rest.is_empty() {
        let (rune, width) = first_rune(rest);
        runes.push(u32::from(rune));
        rest = &rest[width..];
    }
    let len = runes.len() as u64;
    let data = machine.allocate(len * RUNE_SIZE, false)?;
    machine.memory.write_bytes(data, bytemuck::cast_slice(&runes))?;
    Ok(Slice { data, len, cap: len })
}

fn rune_to_string(machine: &mut Machine, rune: i64) -> Fallible<Str> {
    machine.new_string(character(rune).encode_utf8(&mut [0; 4]).as_bytes())
}

fn decode_rune(machine: &mut Machine, text: Str, at: u64) -> Fallible<(u32, u64)> {
    let (rune, width) = first_rune(machine.memory.str(text)?.get(at as usize..).unwrap_or_default());
    Ok((rune.into(), at + width as u64))
}

fn character(rune: i64) -> char {
    u32::try_from(rune).ok().and_then(char::from_u32).unwrap_or(char::REPLACEMENT_CHARACTER)
}

/// The first character and its width. Go gives each byte of invalid UTF-8 a replacement of its own.
#[inline]
fn first_rune(bytes: &[u8]) -> (char, usize) {
    if let Some(&ascii @ ..0x80) = bytes.first() {
        return (ascii.into(), 1);
    }
    let valid =
        bytes[..bytes.len().min(4)].utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
    valid.map_or((char::REPLACEMENT_CHARACTER, 1), |rune| (rune, rune.len_utf8()))
}

fn scientific(machine: &mut Machine, number: f64, count: u64) -> Fallible<(Str, i64, bool)> {
    let text = match count.min(17) as usize {
        0 => format!("{:e}", number.abs()),
        count => format!("{:.*e}", count - 1, number.abs()),
    };
    let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    let digits = machine.new_string(digits.replace('.', "").as_bytes())?;
    Ok((digits, exponent.parse().unwrap_or(0), number.is_sign_negative()))
}

#[cfg(test)]
mod tests {
    use super::first_rune;

    #[test]
    fn invalid_utf8_is_consumed_a_byte_at_a_time() {
        assert_eq!(first_rune("é!".as_bytes()), ('é', 2));
        assert_eq!(first_rune("𝄞𝄞".as_bytes()), ('𝄞', 4));
        for invalid in [&b"\xe2\x82"[..], b"\xed\xa0\x80", b"\xc0\x80", b"\xf4\x90\x80\x80"] {
            assert_eq!(first_rune(invalid), ('\u{fffd}', 1));
        }
    }
}
