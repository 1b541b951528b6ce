//! Parses a record without decoding the bulky fields that no reader looks at.

use std::fmt;

use apex_model::regex;
use serde::de::{Deserialize, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

/// File contents, reasoning, images and second copies of results: most of a log's bytes.
fn is_unused(key: &str) -> bool {
    matches!(
        key,
        "toolUseResult"
            | "normalizedMessages"
            | "snapshot"
            | "thinking"
            | "thoughts"
            | "signature"
            | "usage"
            | "old_string"
            | "new_string"
            | "encrypted_content"
            | "replacement_history"
            | "base_instructions"
            | "rate_limits"
            | "total_token_usage"
            | "last_token_usage"
            | "stdout"
            | "parsed_cmd"
            | "unified_diff"
            | "summary"
            | "last_agent_message"
            | "sandbox_policy"
            | "permission_profile"
            | "collaboration_mode"
            | "user_instructions"
            | "developer_instructions"
            | "formatted_output"
            | "resultDisplay"
            | "transformedContent"
            | "detailedContent"
            | "parentUuid"
            | "userType"
            | "gitBranch"
            | "requestId"
            | "slug"
            | "version"
            | "model"
    )
}

/// `None` unless `bytes` are one JSON object. Bad UTF-8 and lone surrogates are replaced.
pub fn record(bytes: &[u8]) -> Option<Value> {
    let repaired = || {
        let text = String::from_utf8_lossy(bytes);
        let escapes = regex!(r"(?i-u)\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(\\ud[89a-f][0-9a-f]{2})");
        let text = escapes.replace_all(&text, |found: &regex::Captures| match found.get(1) {
            Some(_) => "\u{fffd}".to_owned(),
            None => found[0].to_owned(),
        });
        serde_json::from_str(&text).ok()
    };
    let Pruned(value) = serde_json::from_slice(bytes).ok().or_else(repaired)?;
    value.is_object().then_some(value)
}

/// Reading values whose shape is not promised.
pub trait Loose {
    /// The string, or "" for anything else.
    fn str(&self) -> &str;
    /// The items, or none for anything but a list.
    fn items(&self) -> &[Value];
    /// The text of a string, a block or a list of blocks.
    fn text(&self) -> std::borrow::Cow<'_, str>;
    /// The first of these fields that holds a string.
    fn first_of(&self, keys: &[&str]) -> Option<&str>;
    /// A whole number, also as a tool that rewrote the log may spell it: `1.0` or `"1"`.
    fn integer(&self) -> Option<i64>;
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

    fn text(&self) -> std::borrow::Cow<'_, str> {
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

    fn time(&self) -> Option<i64> {
        let time = self.str().parse().ok().or_else(|| jiff::Timestamp::from_millisecond(self.integer()?).ok());
        time.map(jiff::Timestamp::as_second)
    }
}

struct Pruned(Value);

impl<'de> Deserialize<'de> for Pruned {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Pruner).map(Self)
    }
}

struct Pruner;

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
        std::iter::from_fn(|| items.next_element().transpose()).map(|item| item.map(|Pruned(item)| item)).collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Value, A::Error> {
        let mut kept = Map::new();
        while let Some(key) = fields.next_key::<String>()? {
            if is_unused(&key) {
                fields.next_value::<IgnoredAny>()?;
            } else {
                kept.insert(key, fields.next_value::<Pruned>()?.0);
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
