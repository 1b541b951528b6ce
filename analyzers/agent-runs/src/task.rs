//! A task folder: the approval of the plan, and the entries of its delivery.

use apex_files::encoding;
use apex_model::digest;
use serde_json::Value;

use crate::record::object;

pub const APPROVAL: &str = "approvals/c3.json";
pub const DELIVERY: &str = "delivery/record.jsonl";

#[derive(Debug)]
pub struct Task {
    pub(crate) name: String,
    pub(crate) approval: Result<Value, String>,
    /// `None` when there is no delivery record.
    pub(crate) delivery: Option<Result<Vec<Entry>, String>>,
    pub(crate) revision: String,
    pub(crate) bytes: usize,
}

#[derive(Debug)]
pub struct Entry {
    pub line: usize,
    pub data: Value,
}

impl Task {
    /// `name` is the folder's. A file that is not there is `None`.
    pub fn parse(name: &str, approval: Option<&[u8]>, delivery: Option<&[u8]>) -> Self {
        let approved = approval.ok_or_else(|| "is missing".to_owned()).and_then(object);
        Self {
            name: name.to_owned(),
            approval: approved.map_err(|fault| format!("`{APPROVAL}` {fault}")),
            delivery: delivery.map(entries),
            bytes: approval.into_iter().chain(delivery).map(<[u8]>::len).sum(),
            revision: format!("{name} {:?}", [approval, delivery].map(|bytes| bytes.map(digest::revision))),
        }
    }

    pub(crate) fn entries(&self) -> &[Entry] {
        self.delivery.as_ref().and_then(|read| read.as_deref().ok()).unwrap_or_default()
    }

    pub(crate) fn of_kind(&self, kind: &'static str) -> impl DoubleEndedIterator<Item = &Entry> {
        self.entries().iter().filter(move |entry| entry.data["kind"] == kind)
    }
}

fn entries(bytes: &[u8]) -> Result<Vec<Entry>, String> {
    let text = encoding::decode(bytes);
    let entry = |(line, text): (usize, &str)| match object(text.as_bytes()) {
        Ok(data) if is_intact(&data) => Ok(Entry { line, data }),
        Ok(_) => Err(format!("line {line} of `{DELIVERY}` does not match its `entry_id`")),
        Err(_) => Err(format!("line {line} of `{DELIVERY}` is not a JSON object")),
    };
    (1..).zip(text.lines()).filter(|(_, text)| !text.trim().is_empty()).map(entry).collect()
}

/// An entry's id is the hash of the rest of it, apart from its time, as compact JSON with sorted keys.
fn is_intact(entry: &Value) -> bool {
    let (id, Some(fields)) = (&entry["entry_id"], entry.as_object()) else { return false };
    if id.is_null() {
        return true;
    }
    let hashed = fields.iter().filter(|(name, _)| !["at", "entry_id"].contains(&name.as_str()));
    let mut body = Value::Object(hashed.map(|(name, value)| (name.clone(), value.clone())).collect());
    body.sort_all_objects();
    let plain = body.to_string();
    // The contract leaves open whether characters beyond ASCII are escaped first.
    let escape = |unit: u16| match u8::try_from(unit) {
        Ok(byte @ ..0x7f) => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    *id == digest::revision(&plain) || *id == digest::revision(plain.encode_utf16().map(escape).collect::<String>())
}
