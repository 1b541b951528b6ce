//! A record as a tree that borrows from its line, without the bulky fields that no reader looks at.
//!
//! `serde_json::Value` copies and hashes every key, which takes longer than parsing it.

use std::borrow::Cow;
use std::fmt;
use std::ops::Index;

use apex_model::regex;
use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

/// Lines with images reach a few megabytes. A longer one than this is counted as damaged, to bound memory.
pub const LONGEST_RECORD: usize = 32 << 20;
/// Few objects in a log keep more, so their lists seldom grow.
const USUAL_FIELDS: usize = 8;

/// Says of a field's name that its value can be skipped. Each reader has its own, so none blinds another.
pub type Unused = fn(&str) -> bool;

macro_rules! unused {
    ($($name:literal)+) => { |name| matches!(name, $($name)|+) };
}
pub(super) use unused;

/// A value whose shape is not promised. Asking for what it does not hold gives null, or nothing.
#[derive(Clone, Debug, Default)]
pub enum Json<'a> {
    #[default]
    Null,
    Bool(bool),
    Number(f64),
    Text(Cow<'a, str>),
    List(Vec<Json<'a>>),
    Object(Vec<Field<'a>>),
}

pub type Field<'a> = (Cow<'a, str>, Json<'a>);

/// `None` unless `bytes` are one JSON object. Bad UTF-8 and lone surrogates are replaced.
pub fn record(bytes: &[u8]) -> Option<Json<'_>> {
    record_without(bytes, |_| false)
}

pub fn record_without(bytes: &[u8], unused: Unused) -> Option<Json<'_>> {
    fn parse(text: &str, unused: Unused) -> Option<Json<'_>> {
        let mut parser = serde_json::Deserializer::from_str(text);
        Pruner(unused).deserialize(&mut parser).ok().filter(|_| parser.end().is_ok())
    }
    let repaired = || {
        let text = String::from_utf8_lossy(bytes);
        let escapes = regex!(r"(?i-u)\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(\\ud[89a-f][0-9a-f]{2})");
        let text = escapes.replace_all(&text, |found: &regex::Captures| match found.get(1) {
            Some(_) => "\u{fffd}".to_owned(),
            None => found[0].to_owned(),
        });
        parse(&text, unused).map(Json::into_owned)
    };
    let whole = str::from_utf8(bytes).ok().and_then(|text| parse(text, unused));
    whole.or_else(repaired).filter(Json::is_object)
}

impl<'a> Json<'a> {
    pub fn object<const N: usize>(fields: [(&'a str, Self); N]) -> Self {
        Self::Object(fields.into_iter().map(|(key, value)| (key.into(), value)).collect())
    }

    pub fn into_owned(self) -> Json<'static> {
        let field = |(key, value): Field| (key.into_owned().into(), value.into_owned());
        match self {
            Self::Null => Json::Null,
            Self::Bool(value) => Json::Bool(value),
            Self::Number(number) => Json::Number(number),
            Self::Text(text) => Json::Text(text.into_owned().into()),
            Self::List(items) => Json::List(items.into_iter().map(Json::into_owned).collect()),
            Self::Object(fields) => Json::Object(fields.into_iter().map(field).collect()),
        }
    }

    /// Of two fields with one name, the last counts.
    pub fn get(&self, key: &str) -> Option<&Self> {
        self.fields().iter().rfind(|(own, _)| own == key).map(|(_, value)| value)
    }

    /// Adds a field to an object, in place of any of that name.
    pub fn set(&mut self, key: String, value: Self) {
        if let Self::Object(fields) = self {
            fields.retain(|(own, _)| *own != key);
            fields.push((key.into(), value));
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    pub fn is_true(&self) -> bool {
        matches!(self, Self::Bool(true))
    }

    pub fn is_false(&self) -> bool {
        matches!(self, Self::Bool(false))
    }

    pub fn is_string(&self) -> bool {
        matches!(self, Self::Text(_))
    }

    pub fn is_object(&self) -> bool {
        matches!(self, Self::Object(_))
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The string, or "" for anything else.
    pub fn str(&self) -> &str {
        self.as_str().unwrap_or("")
    }

    pub fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { &[] }
    }

    pub fn fields(&self) -> &[Field<'a>] {
        if let Self::Object(fields) = self { fields } else { &[] }
    }

    /// The text of a string, a block or a list of blocks.
    pub fn text(&self) -> Cow<'_, str> {
        match self {
            Self::List(blocks) if blocks.len() == 1 => blocks[0].text(),
            Self::List(blocks) => blocks.iter().map(Self::text).collect::<Vec<_>>().join("\n").into(),
            Self::Object(_) => self["text"].str().into(),
            _ => self.str().into(),
        }
    }

    /// The first of these fields that holds a string.
    pub fn first_of(&self, keys: &[&str]) -> Option<&str> {
        keys.iter().find_map(|key| self[key].as_str().filter(|text| !text.is_empty()))
    }

    /// A whole number, also as a tool that rewrote the log may spell it: `1.0` or `"1"`.
    pub fn integer(&self) -> Option<i64> {
        let number = if let Self::Number(number) = self { *number } else { self.as_str()?.parse().ok()? };
        Some(number as i64)
    }

    /// A count, or 0 for anything else.
    pub fn amount(&self) -> u64 {
        self.integer().and_then(|number| number.try_into().ok()).unwrap_or(0)
    }

    /// An ISO 8601 time or milliseconds since 1970, in seconds.
    pub fn time(&self) -> Option<i64> {
        let written = self.as_str().and_then(|text| text.parse().ok());
        written.or_else(|| jiff::Timestamp::from_millisecond(self.integer()?).ok()).map(jiff::Timestamp::as_second)
    }
}

impl<'a> Index<&str> for Json<'a> {
    type Output = Self;

    fn index(&self, key: &str) -> &Self {
        static NULL: Json = Json::Null;
        self.get(key).unwrap_or(&NULL)
    }
}

impl PartialEq<&str> for Json<'_> {
    fn eq(&self, text: &&str) -> bool {
        self.as_str() == Some(*text)
    }
}

#[derive(serde::Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

/// Reads a value without the fields that are unused.
#[derive(Clone, Copy)]
struct Pruner(Unused);

impl<'de> serde::Deserialize<'de> for Json<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Pruner(|_| false).deserialize(deserializer)
    }
}

impl<'de> DeserializeSeed<'de> for Pruner {
    type Value = Json<'de>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Json<'de>, D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! scalars {
    ($($method:ident($($value:ident: $type:ty)?) => $json:expr;)+) => {
        $(fn $method<E>(self $(, $value: $type)?) -> Result<Json<'de>, E> { Ok($json) })+
    };
}

impl<'de> Visitor<'de> for Pruner {
    type Value = Json<'de>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("JSON")
    }

    scalars! {
        visit_unit() => Json::Null;
        visit_bool(value: bool) => Json::Bool(value);
        visit_i64(number: i64) => Json::Number(number as f64);
        visit_u64(number: u64) => Json::Number(number as f64);
        visit_f64(number: f64) => Json::Number(number);
        visit_borrowed_str(text: &'de str) => Json::Text(text.into());
        visit_str(text: &str) => Json::Text(text.to_owned().into());
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Json<'de>, A::Error> {
        let mut kept = Vec::new();
        while let Some(item) = items.next_element_seed(self)? {
            kept.push(item);
        }
        Ok(Json::List(kept))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Json<'de>, A::Error> {
        let mut kept = Vec::with_capacity(USUAL_FIELDS);
        while let Some(Key(key)) = fields.next_key()? {
            if self.0(&key) {
                fields.next_value::<IgnoredAny>()?;
            } else {
                kept.push((key, fields.next_value_seed(self)?));
            }
        }
        Ok(Json::Object(kept))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lone_surrogate_is_replaced_and_a_pair_is_kept() {
        let parsed = record(br#"{"text": "a\ud83d b \ud83d\ude00 \\ud83d"}"#).unwrap();
        assert_eq!(parsed["text"], "a\u{fffd} b 😀 \\ud83d");
    }

    #[test]
    fn a_time_may_be_spelled_in_several_ways() {
        let times = record(br#"{"all": ["1970-01-01T01:00:02+01:00", 2000, 2000.0, "2000", "soon"]}"#).unwrap();
        assert_eq!(
            Vec::from_iter(times["all"].items().iter().map(Json::time)),
            [Some(2), Some(2), Some(2), Some(2), None]
        );
    }

    #[test]
    fn only_a_whole_object_is_a_record() {
        for bytes in [&b"42"[..], b"[1]", br#"{"a": "cut"#, br#"{"a":{"a":1}"#] {
            assert!(record(bytes).is_none());
        }
        assert_eq!(record(b"{\"a\":\"\xff\"}").unwrap()["a"], "\u{fffd}");
    }
}
