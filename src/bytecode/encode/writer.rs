//! The primitives of the format, appended to a buffer.

use byteorder::{ByteOrder, LE};

use crate::bytecode::codes::PADDING;

pub(super) trait Writer {
    /// The trailing zeros of the first byte count the bytes that follow it.
    fn varint(&mut self, value: u64);

    /// Pads to a multiple of `alignment`, given that `before` bytes precede the buffer.
    fn align(&mut self, before: usize, alignment: u64);

    /// A count or an index.
    #[inline]
    fn size(&mut self, value: usize) {
        self.varint(value as u64);
    }

    /// A number in zigzag encoding.
    #[inline]
    fn signed(&mut self, value: i64) {
        self.varint((value << 1 ^ value >> 63) as u64);
    }

    #[inline]
    fn flagged(&mut self, value: u64, flag: bool) {
        self.varint(value << 1 | u64::from(flag));
    }

    /// `value << 1 | 1`, or 0 for none.
    fn optional(&mut self, value: Option<u64>) {
        self.flagged(value.unwrap_or(0), value.is_some());
    }

    #[inline]
    fn list<T>(&mut self, items: &[T], mut item: impl FnMut(&mut Self, &T)) {
        self.size(items.len());
        items.iter().for_each(|each| item(self, each));
    }
}

impl Writer for Vec<u8> {
    #[inline(always)]
    fn varint(&mut self, value: u64) {
        if value >= 1 << 28 {
            return long_varint(self, value);
        }
        // Appending a whole word and dropping the excess needs no branch on the length.
        let more = [7, 14, 21].map(|bits| usize::from(value >= 1 << bits)).iter().sum::<usize>();
        let end = self.len() + 1 + more;
        self.extend_from_slice(&(((value as u32) << 1 | 1) << more).to_le_bytes());
        self.truncate(end);
    }

    fn align(&mut self, before: usize, alignment: u64) {
        self.resize((before + self.len()).next_multiple_of(alignment as usize) - before, PADDING);
    }
}

#[cold]
fn long_varint(out: &mut Vec<u8>, value: u64) {
    let mut word = [0; 8];
    match (u64::BITS - value.leading_zeros()).div_ceil(7) as usize {
        len @ ..=8 => {
            LE::write_u64(&mut word, (value << 1 | 1) << (len - 1));
            out.extend_from_slice(&word[..len]);
        }
        _ => {
            LE::write_u64(&mut word, value);
            out.push(0);
            out.extend_from_slice(&word);
        }
    }
}
