//! Parses a record without decoding the bulky fields that no reader looks at.

use std::borrow::Cow;
use std::fmt;

use apex_model::regex;
use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

/// Says of a field's name that its value can be skipped. Each reader has its own, so none blinds another.
pub type Unused = fn(&str) -> bool;

macro_rules! unused {
    ($($name:literal)+) => { |name| matches!(name, $($name)|+) };
}
pub(super) use unused;

/// Few objects in a log keep more, so their maps never grow.
const USUAL_FIELDS: usize = 7;

/// `None` unless `bytes` are one JSON object. Bad UTF-8 and lone surrogates are replaced.
pub fn record(bytes: &[u8]) -> Option<Value> {
    record_without(bytes, |_| false)
}

pub fn record_without(bytes: &[u8], unused: Unused) -> Option<Value> {
    let parse = |bytes: &[u8]| {
        let mut parser = serde_json::Deserializer::from_slice(bytes);
        Pruner(unused).deserialize(&mut parser).ok().filter(|_| parser.end().is_ok())
    };
    let repaired = || {
        let text = String::from_utf8_lossy(bytes);
        let escapes = regex!(r"(?i-u)\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(\\ud[89a-f][0-9a-f]{2})");
        let text = escapes.replace_all(&text, |found: &regex::Captures| match found.get(1) {
            Some(_) => "\u{fffd}".to_owned(),
            None => found[0].to_owned(),
        });
        parse(text.as_bytes())
    };
    let value = parse(bytes).or_else(repaired)?;
    value.is_object().then_some(value)
}

/// Reading values whose shape is not promised.
pub trait Loose {
    /// The string, or "" for anything else.
    fn str(&self) -> &str;
    /// The items, or none for anything but a list.
    fn items(&self) -> &[Value];
    /// The text of a string, a block or a list of blocks.
    fn text(&self) -> Cow<'_, str>;
    /// The first of these fields that holds a string.
    fn first_of(&self, keys: &[&str]) -> Option<&str>;
    /// A whole number, also as a tool that rewrote the log may spell it: `1.0` or `"1"`.
    fn integer(&self) -> Option<i64>;
    /// A count, or 0 for anything else.
    fn amount(&self) -> u64;
    /// An ISO 8601 time or milliseconds since 1970, in seconds.
    fn time(&self) -> Option<i64>;
}

impl Loose for Value {
    fn str(&self) -> &str {
        self.as_str().unwrap_or("")
    }

    fn items(&self) -> &[Value] {
        self.as_array().map_or(&[], Vec::as_slice)
    }

    fn text(&self) -> Cow<'_, str> {
        match self {
            Value::Array(blocks) if blocks.len() == 1 => blocks[0].text(),
            Value::Array(blocks) => blocks.iter().map(Loose::text).collect::<Vec<_>>().join("\n").into(),
            Value::Object(_) => self["text"].str().into(),
            _ => self.str().into(),
        }
    }

    fn first_of(&self, keys: &[&str]) -> Option<&str> {
        keys.iter().find_map(|key| self[key].as_str().filter(|text| !text.is_empty()))
    }

    fn integer(&self) -> Option<i64> {
        self.as_f64().or_else(|| self.as_str()?.parse().ok()).map(|number| number as i64)
    }

    fn amount(&self) -> u64 {
        self.integer().and_then(|number| number.try_into().ok()).unwrap_or(0)
    }

    fn time(&self) -> Option<i64> {
        let time = self.str().parse().ok().or_else(|| jiff::Timestamp::from_millisecond(self.integer()?).ok());
        time.map(jiff::Timestamp::as_second)
    }
}

#[derive(serde::Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

#[derive(Clone, Copy)]
struct Pruner(Unused);

impl<'de> DeserializeSeed<'de> for Pruner {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! scalars {
    ($($method:ident $type:ty),+) => {
        $(fn $method<E>(self, value: $type) -> Result<Value, E> { Ok(value.into()) })+
    };
}

impl<'de> Visitor<'de> for Pruner {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("JSON")
    }

    scalars!(visit_bool bool, visit_i64 i64, visit_u64 u64, visit_f64 f64, visit_str &str);

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| items.next_element_seed(self).transpose()).collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Value, A::Error> {
        let mut kept = Map::with_capacity(USUAL_FIELDS);
        while let Some(Key(key)) = fields.next_key()? {
            if self.0(&key) {
                fields.next_value::<IgnoredAny>()?;
            } else {
                kept.insert(key.into_owned(), fields.next_value_seed(self)?);
            }
        }
        Ok(Value::Object(kept))
    }
}

/// Lines with images reach a few megabytes. A longer one than this is counted as damaged, to bound memory.
pub const LONGEST_RECORD: usize = 32 << 20;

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
            Vec::from_iter(times["all"].items().iter().map(Loose::time)),
            [Some(2), Some(2), Some(2), Some(2), None]
        );
    }

    #[test]
    fn only_a_whole_object_is_a_record() {
        for bytes in [&b"42"[..], b"[1]", br#"{"a": "cut"#, br#"{"a":{"a":1}"#] {
            assert_eq!(record(bytes), None);
        }
        assert_eq!(record(b"{\"a\":\"\xff\"}").unwrap()["a"], "\u{fffd}");
    }
}
