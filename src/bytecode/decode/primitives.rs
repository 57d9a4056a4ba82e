//! The primitives of the format, as nom parsers.

use nom::bytes::complete::{tag, take, take_till};
use nom::number::complete::le_u64;
use nom::sequence::terminated;
use nom::{IResult, Parser};

/// A primitive fails only at the end of its input, so its error need say nothing.
pub(super) type Parsed<'a, T> = IResult<&'a [u8], T, ()>;

#[inline(always)]
pub(super) fn byte(input: &[u8]) -> Parsed<'_, u8> {
    input.split_first().map(|(&byte, rest)| (rest, byte)).ok_or(nom::Err::Error(()))
}

/// The trailing zeros of the first byte count the bytes that follow it.
#[inline(always)]
pub(super) fn varint(input: &[u8]) -> Parsed<'_, u64> {
    // Loading a whole word, where there is one, needs no branch on the length.
    match input.first_chunk().map(|word| u64::from_le_bytes(*word)) {
        Some(word) if word as u8 != 0 => {
            let len = word.trailing_zeros() as usize + 1;
            Ok((&input[len..], word << (64 - 8 * len) >> (64 - 7 * len)))
        }
        // Most table entries are shorter than a word.
        _ => match *input {
            [a, ref rest @ ..] if a & 1 == 1 => Ok((rest, u64::from(a >> 1))),
            [a, b, ref rest @ ..] if a & 3 == 2 => Ok((rest, little_endian(&[a, b]) >> 2)),
            [a, b, c, ref rest @ ..] if a & 7 == 4 => Ok((rest, little_endian(&[a, b, c]) >> 3)),
            _ => varint_by_bytes(input),
        },
    }
}

/// A [`varint`] that nearly always takes one byte. Branching on that lets the processor run ahead.
#[inline(always)]
pub(super) fn small_varint(input: &[u8]) -> Parsed<'_, u64> {
    match *input {
        [byte, ref rest @ ..] if byte & 1 == 1 => Ok((rest, u64::from(byte >> 1))),
        _ => varint_by_bytes(input),
    }
}

#[cold]
fn varint_by_bytes(input: &[u8]) -> Parsed<'_, u64> {
    let (rest, first) = byte(input)?;
    match first.trailing_zeros() as usize + 1 {
        9 => le_u64(rest),
        len => take(len).map(|bytes| little_endian(bytes) >> len).parse(input),
    }
}

#[inline]
fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte))
}

pub(super) fn nul_terminated(input: &[u8]) -> Parsed<'_, &[u8]> {
    terminated(take_till(|byte| byte == 0), tag(&[0][..])).parse(input)
}
