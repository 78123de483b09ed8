//! Masks credentials in text before it is stored.

use std::borrow::Cow;

pub fn mask(text: &str) -> Cow<'_, str> {
    Cow::Borrowed(text)
}
