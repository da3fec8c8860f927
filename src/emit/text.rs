//! Comparing and keeping text, however it was saved.

use std::borrow::Cow;

use memchr::memmem;
use xxhash_rust::xxh3::xxh3_64;

/// Names a content. A checkout with other line ends has the same name.
pub fn digest(bytes: &[u8]) -> String {
    spell(xxh3_64(&plain(bytes)))
}

pub fn spell(hash: u64) -> String {
    format!("{hash:016x}")
}

/// Text with `\n` for each `\r\n`. Like git, this leaves alone whatever has a NUL.
pub fn plain(bytes: &[u8]) -> Cow<'_, [u8]> {
    if memchr::memchr(b'\r', bytes).is_none() || memchr::memchr(0, bytes).is_some() {
        return bytes.into();
    }
    let mut plain = Vec::with_capacity(bytes.len());
    let mut start = 0;
    for end in memmem::find_iter(bytes, b"\r\n") {
        plain.extend(&bytes[start..end]);
        start = end + 1;
    }
    plain.extend(&bytes[start..]);
    plain.into()
}
