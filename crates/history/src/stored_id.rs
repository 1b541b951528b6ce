//! Object ids in the cache, as their bytes: `#[serde(with = "stored_id")]`, and `stored_id::optional` for an `Option`.

use gix::ObjectId;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serializer};

pub fn serialize<S: Serializer>(id: &ObjectId, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(id.as_bytes())
}

pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<ObjectId, D::Error> {
    optional::deserialize(deserializer)?.ok_or_else(|| D::Error::custom("not an object id"))
}

pub mod optional {
    use super::*;

    pub fn serialize<S: Serializer>(id: &Option<ObjectId>, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(id.as_ref().map_or(&[], |id| id.as_bytes()))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<ObjectId>, D::Error> {
        let bytes = <&[u8]>::deserialize(deserializer)?;
        Ok(if bytes.is_empty() { None } else { ObjectId::try_from(bytes).ok() })
    }
}
