//! The little that sniffing and the readers of text formats share about tokens.

/// What follows blank space and the comments that start with `marker`.
pub(super) fn skip_comments<'a>(mut text: &'a [u8], marker: &[u8]) -> &'a [u8] {
    loop {
        text = text.trim_ascii_start();
        if !text.starts_with(marker) {
            return text;
        }
        text = &text[memchr::memchr2(b'\r', b'\n', text).unwrap_or(text.len())..];
    }
}

/// Splits off the identifier that `text` starts with, which may be empty.
pub(super) fn split_word(text: &[u8]) -> (&[u8], &[u8]) {
    let is_word = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_.$".contains(byte);
    text.split_at(text.iter().take_while(is_word).count())
}
