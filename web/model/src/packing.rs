//! A text as a part of an address.

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};

/// Twice the largest file that the page opens.
const MAX_UNPACKED: usize = 128 << 20;
/// A longer text is packed fast and loosely, since that is done at each pause in typing.
const MAX_PACKED_WELL: usize = 1 << 20;

/// A text as raw DEFLATE in base64url, for a fragment.
pub fn pack(text: &str) -> String {
    let level = if text.len() > MAX_PACKED_WELL { 1 } else { 6 };
    URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec(text.as_bytes(), level))
}

/// `None` if it is damaged, or longer than [`MAX_UNPACKED`].
pub fn unpack(packed: &str) -> Option<String> {
    let packed = URL_SAFE_NO_PAD.decode(packed).ok()?;
    let bytes = miniz_oxide::inflate::decompress_to_vec_with_limit(&packed, MAX_UNPACKED);
    String::from_utf8(bytes.ok()?).ok()
}
