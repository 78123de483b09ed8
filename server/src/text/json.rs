//! Picks a few values out of a JSON line in one pass, leaving the rest unparsed: a line may hold
//! a whole file or picture. A value that is missing or of another type reads as nothing.

use std::borrow::Cow;
use std::fmt;

use chrono::{DateTime, Utc};
use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

/// Lists and objects are read this far, so that millions of small values cost no memory.
const MAX_MEMBERS: usize = 5000;
const MAX_PARSED_BYTES: usize = 256 << 10;

/// The source text of a value.
#[derive(Clone, Copy, Default)]
pub struct Json<'a>(pub &'a str);

impl<'a> Json<'a> {
    /// The values at these dotted paths, none of which may lie inside another. Text that is not
    /// whole JSON has no values.
    pub fn pick<const N: usize>(self, paths: [&str; N]) -> [Self; N] {
        let mut found = [Self::default(); N];
        let picker = Picker {
            paths: &paths,
            prefix: "",
            found: &mut found,
        };
        match picker.deserialize(&mut serde_json::Deserializer::from_str(self.0)) {
            Ok(()) => found,
            Err(_) => [Self::default(); N],
        }
    }

    pub fn get(self, path: &str) -> Self {
        self.pick([path])[0]
    }

    pub fn exists(self) -> bool {
        !matches!(self.0, "" | "null")
    }

    pub fn is_true(self) -> bool {
        self.0 == "true"
    }

    /// As JavaScript has it.
    pub fn is_truthy(self) -> bool {
        self.exists() && !matches!(self.0, "false" | "0" | "\"\"")
    }

    /// A string that needs no unescaping, such as a type or an ID.
    pub fn word(self) -> &'a str {
        let inside = || self.0.strip_prefix('"')?.strip_suffix('"');
        inside().unwrap_or_default()
    }

    pub fn text(self) -> Option<String> {
        if !self.0.starts_with('"') {
            return None;
        }
        let text = Text.deserialize(&mut serde_json::Deserializer::from_str(self.0));
        text.ok().map(Cow::into_owned)
    }

    /// A string, or the `text` of each block in a list.
    pub fn content(self) -> String {
        self.text().unwrap_or_else(|| {
            let texts = self.items().filter_map(|block| block.get("text").text());
            texts.collect::<Vec<_>>().join("\n")
        })
    }

    pub fn number(self) -> Option<i64> {
        self.0.parse().ok()
    }

    /// From RFC 3339 or from Unix seconds.
    pub fn time(self) -> Option<DateTime<Utc>> {
        let time = match self.number() {
            Some(seconds) => DateTime::from_timestamp(seconds, 0)?,
            None => DateTime::parse_from_rfc3339(self.word()).ok()?.to_utc(),
        };
        // Stored times are compared as text, which takes a year of four digits.
        (0..253_402_300_800)
            .contains(&time.timestamp())
            .then_some(time)
    }

    pub fn items(self) -> impl Iterator<Item = Self> {
        self.members('[').into_iter().map(|(_, item)| item)
    }

    /// In the order written.
    pub fn entries(self) -> impl Iterator<Item = (String, Self)> {
        let members = self.members('{').into_iter();
        members.map(|(key, value)| (key.into_owned(), value))
    }

    /// For an object that is asked for many keys.
    pub fn fields(self) -> Fields<'a> {
        Fields(self.members('{'))
    }

    fn members(self, opening: char) -> Vec<Member<'a>> {
        let source = Some(self.0.trim_start()).filter(|source| source.starts_with(opening));
        let read = |source| {
            serde_json::Deserializer::from_str(source)
                .deserialize_any(Members)
                .ok()
        };
        source.and_then(read).unwrap_or_default()
    }

    /// Null for a value that is not small.
    pub fn value(self) -> Value {
        let small = Some(self.0).filter(|source| source.len() <= MAX_PARSED_BYTES);
        small
            .and_then(|source| serde_json::from_str(source).ok())
            .unwrap_or_default()
    }
}

type Member<'a> = (Cow<'a, str>, Json<'a>);

/// An object's values by key.
pub struct Fields<'a>(Vec<Member<'a>>);

impl<'a> Fields<'a> {
    pub fn get(&self, key: &str) -> Json<'a> {
        let found = self.0.iter().rev().find(|(name, _)| name == key);
        found.map(|(_, value)| *value).unwrap_or_default()
    }

    /// The first of these keys that has a value.
    pub fn first(&self, keys: &[&str]) -> Json<'a> {
        let mut values = keys.iter().map(|key| self.get(key));
        values.find(|value| value.exists()).unwrap_or_default()
    }

    /// The first of these keys that holds more than white space.
    pub fn text(&self, keys: &[&str]) -> Option<String> {
        keys.iter()
            .find_map(|key| self.get(key).text().filter(|text| !text.trim().is_empty()))
    }
}

struct Members;

impl<'de> Visitor<'de> for Members {
    type Value = Vec<Member<'de>>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object or a list")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut members = Vec::new();
        while let Some(key) = map.next_key_seed(Text)? {
            let value = Json(map.next_value::<&RawValue>()?.get());
            members.extend((members.len() < MAX_MEMBERS).then_some((key, value)));
        }
        Ok(members)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        let mut members = Vec::new();
        while let Some(item) = items.next_element::<&RawValue>()? {
            members.extend((members.len() < MAX_MEMBERS).then_some(("".into(), Json(item.get()))));
        }
        Ok(members)
    }
}

/// Reads a string as bytes, because JavaScript writes half a surrogate pair where it cuts text.
struct Text;

impl<'de> DeserializeSeed<'de> for Text {
    type Value = Cow<'de, str>;

    fn deserialize<D: Deserializer<'de>>(self, source: D) -> Result<Self::Value, D::Error> {
        source.deserialize_bytes(self)
    }
}

impl<'de> Visitor<'de> for Text {
    type Value = Cow<'de, str>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_borrowed_bytes<E>(self, bytes: &'de [u8]) -> Result<Self::Value, E> {
        Ok(decode(bytes))
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Self::Value, E> {
        // Such a half is three bytes, and stands for one letter.
        Ok(decode(bytes)
            .replace("\u{FFFD}\u{FFFD}\u{FFFD}", "\u{FFFD}")
            .into())
    }
}

pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode_with_bom_removal(bytes).0
}

struct Picker<'p, 'a> {
    paths: &'p [&'p str],
    /// The path of the object being read, with its last dot.
    prefix: &'p str,
    found: &'p mut [Json<'a>],
}

impl<'de> DeserializeSeed<'de> for Picker<'_, 'de> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, source: D) -> Result<(), D::Error> {
        source.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Picker<'_, 'de> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(key) = map.next_key::<&RawValue>()? {
            let key = Json(key.get()).word();
            let end = self.prefix.len() + key.len();
            let wanted = self.paths.iter().enumerate().find_map(|(index, path)| {
                // The length and the last letter rule out most paths at little cost.
                let (start, rest) = path.split_at_checked(end)?;
                let fits = (rest.is_empty() || rest.starts_with('.'))
                    && start.bytes().next_back() == key.bytes().next_back()
                    && start.ends_with(key)
                    && start.starts_with(self.prefix);
                fits.then_some((index, *path, rest))
            });
            match wanted {
                None => map.next_value::<IgnoredAny>().map(|_| ())?,
                Some((index, _, "")) => {
                    self.found[index] = Json(map.next_value::<&RawValue>()?.get());
                }
                Some((_, path, rest)) => map.next_value_seed(Picker {
                    paths: self.paths,
                    prefix: &path[..=path.len() - rest.len()],
                    found: self.found,
                })?,
            }
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<(), A::Error> {
        IgnoredAny.visit_seq(items).map(drop)
    }

    fn visit_str<E>(self, _: &str) -> Result<(), E> {
        Ok(())
    }

    fn visit_bool<E>(self, _: bool) -> Result<(), E> {
        Ok(())
    }

    fn visit_i64<E>(self, _: i64) -> Result<(), E> {
        Ok(())
    }

    fn visit_u64<E>(self, _: u64) -> Result<(), E> {
        Ok(())
    }

    fn visit_f64<E>(self, _: f64) -> Result<(), E> {
        Ok(())
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }
}
