//! Base64 and hex: on one line, wrapped, or as a list of bytes such as `xxd -i` prints.

use std::ops::Range;

use base64::Engine;
use base64::alphabet;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use crate::base::limits;

/// Reads what any writer of base64 may leave.
static DECODER: GeneralPurpose = engine(&alphabet::STANDARD, true);

/// A shorter run is a word. Nobody wraps lines that narrowly.
const NARROWEST: usize = 16;

/// A longer line was not wrapped, unless the next one is like it.
const WIDEST: usize = 256;

/// The runs of digits that make up one literal.
pub(super) struct Digits {
    runs: Vec<Range<usize>>,
    is_hex: bool,
}

impl Digits {
    pub(super) fn base64(text: &[u8], start: usize) -> Option<Digits> {
        let is_digit =
            |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'-' | b'_');
        let mut runs = wrapped(text, start, is_digit, b"TUzvU")?;
        let last = runs.last_mut()?;
        // The padding may have been wrapped onto a line of its own.
        for _ in 0..2 {
            if let [b'=', rest @ ..] = text[last.end..].trim_ascii_start()
                && (text[last.end] == b'='
                    || matches!(rest, [] | [b'\r' | b'\n', ..] | [b'=', b'\r' | b'\n', ..]))
            {
                last.end = text.len() - rest.len();
            }
        }
        Some(Digits { runs, is_hex: false })
    }

    pub(super) fn hex(text: &[u8], start: usize) -> Option<Digits> {
        let start = start + if text[start..].starts_with(b"0x") { 2 } else { 0 };
        let runs = wrapped(text, start, u8::is_ascii_hexdigit, b"4d4cef52");
        Some(Digits { runs: runs.or_else(|| listed(text, start))?, is_hex: true })
    }

    pub(super) fn span(&self) -> Range<usize> {
        self.runs[0].start..self.runs[self.runs.len() - 1].end
    }

    fn digits(&self, text: &[u8]) -> impl Iterator<Item = u8> {
        self.runs.iter().flat_map(move |run| &text[run.clone()]).copied()
    }

    /// Drops a last digit that makes no whole byte, as in a literal that is cut short.
    pub(super) fn decode(&self, text: &[u8]) -> Vec<u8> {
        let standard = |digit| match digit {
            b'-' => Some(b'+'),
            b'_' => Some(b'/'),
            _ => (digit != b'=' && !digit.is_ascii_whitespace()).then_some(digit),
        };
        let digits: Vec<u8> = self.digits(text).filter_map(standard).collect();
        if self.is_hex {
            return const_hex::decode(&digits[..digits.len() & !1]).unwrap_or_default();
        }
        let whole = digits.len() - usize::from(digits.len() % 4 == 1);
        DECODER.decode(&digits[..whole]).unwrap_or_default()
    }

    /// What takes the place of the span: `content` with the same alphabet and layout.
    pub(super) fn encode(&self, text: &[u8], content: &[u8]) -> Vec<u8> {
        let has = |test: fn(u8) -> bool| self.digits(text).any(test);
        let digits = if !self.is_hex {
            let is_url_safe = has(|digit| matches!(digit, b'-' | b'_'));
            let is_padded =
                has(|digit| digit == b'=') || self.digits(text).count().is_multiple_of(4);
            let alphabet = if is_url_safe { &alphabet::URL_SAFE } else { &alphabet::STANDARD };
            engine(alphabet, is_padded).encode(content)
        } else if has(|digit| digit.is_ascii_uppercase()) {
            const_hex::encode_upper(content)
        } else {
            const_hex::encode(content)
        };
        self.lay_out(text, digits.as_bytes())
    }

    /// Repeats the old first line's runs and gaps; the first run alone may be short.
    fn lay_out(&self, text: &[u8], mut digits: &[u8]) -> Vec<u8> {
        let gaps = self.runs.windows(2).map(|pair| &text[pair[0].end..pair[1].start]);
        let first_line = gaps.clone().position(|gap| gap.contains(&b'\n'));
        let mut gaps = gaps.take(first_line.map_or(1, |index| index + 1)).cycle();
        let widest = self.runs.iter().map(Range::len).fold(1, usize::max);
        let (mut out, mut width) = (Vec::new(), self.runs[0].len());
        while digits.len() > width
            && let Some(gap) = gaps.next()
        {
            out.extend([&digits[..width], gap].concat());
            (digits, width) = (&digits[width..], widest);
        }
        out.extend(digits);
        out
    }
}

const fn engine(alphabet: &alphabet::Alphabet, pad: bool) -> GeneralPurpose {
    let config = GeneralPurposeConfig::new()
        .with_encode_padding(pad)
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent);
    GeneralPurpose::new(alphabet, config)
}

fn run(text: &[u8], start: usize, is_digit: fn(&u8) -> bool) -> Range<usize> {
    start..start + text[start..].iter().take_while(|byte| is_digit(byte)).count()
}

/// A long run and the lines that continue it, up to a short line or the `magic` of another module.
fn wrapped(
    text: &[u8],
    start: usize,
    is_digit: fn(&u8) -> bool,
    magic: &[u8],
) -> Option<Vec<Range<usize>>> {
    let mut last = Some(run(text, start, is_digit)).filter(|run| run.len() >= NARROWEST)?;
    let mut runs = vec![last.clone()];
    while let Some(start) = next_line(text, last.end) {
        let next = run(text, start, is_digit);
        let after = text[next.end..].iter().find(|byte| !matches!(byte, b' ' | b'\t'));
        let is_prose = after.is_some_and(|byte| !b"\r\n\"'`=\\<)".contains(byte));
        let was_wrapped = last.len() <= WIDEST || last.len() == next.len() || runs.len() > 1;
        let is_another =
            text[start..].get(..magic.len()).is_some_and(|it| it.eq_ignore_ascii_case(magic));
        if next.is_empty() || is_prose || is_another || !was_wrapped {
            break;
        }
        runs.push(next.clone());
        if next.len() < last.len() {
            break;
        }
        last = next;
    }
    Some(runs)
}

/// Where the next line's content starts, if only quotes and escaped line ends come before it.
fn next_line(text: &[u8], end: usize) -> Option<usize> {
    let near = &text[..text.len().min(end + limits::LITERAL_GAP)];
    let (mut rest, mut breaks, mut quotes) = (&near[end..], 0, 0);
    loop {
        rest = match rest {
            [b'\r' | b'\n', rest @ ..] | [b'\\', b'r' | b'n', rest @ ..] => {
                breaks += 1;
                rest
            }
            [b'"' | b'\'', rest @ ..] | [b'b', b'"' | b'\'', rest @ ..] if quotes < 2 => {
                quotes += 1;
                rest
            }
            [b' ' | b'\t' | b'\\', rest @ ..] => rest,
            _ => return (breaks > 0 && quotes != 1).then_some(near.len() - rest.len()),
        };
    }
}

/// Pairs of digits between spaces or commas, each perhaps after `0x`.
fn listed(text: &[u8], mut start: usize) -> Option<Vec<Range<usize>>> {
    let mut runs = Vec::new();
    loop {
        let pair = run(text, start, u8::is_ascii_alphanumeric);
        if pair.len() != 2 || !text[pair.clone()].iter().all(u8::is_ascii_hexdigit) {
            return (runs.len() >= 4).then_some(runs);
        }
        let near = &text[..text.len().min(pair.end + limits::LITERAL_GAP)];
        start = run(near, pair.end, |byte| byte.is_ascii_whitespace() || *byte == b',').end;
        start += if text[start..].starts_with(b"0x") { 2 } else { 0 };
        runs.push(pair);
    }
}
