//! The layers in their order of authority, and a record of which one gave each value.

use std::collections::BTreeMap;

use apex_model::text;
use serde::Serialize;
use serde_json::Value;

use super::layer::Layer;

pub enum Origin {
    Flags,
    Variables,
    File { name: String, content: String, offsets: BTreeMap<String, usize> },
}

pub struct Placed {
    pub layer: Layer,
    pub origin: Origin,
}

/// One setting in force.
#[derive(Serialize)]
pub struct InForce {
    pub key: String,
    pub value: Value,
    /// A flag, a variable, `file:line` or `default`; several where layers add up.
    pub sources: Vec<String>,
}

impl Origin {
    /// The flag, variable or line that sets `key`.
    pub fn of(&self, key: &str) -> String {
        let setting = key.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        match self {
            Self::Flags => match setting {
                "logs.paths" => "--logs".to_owned(),
                _ if setting.starts_with("analyzers") => "--analyzer".to_owned(),
                _ => format!("--{}", setting.rsplit('.').next().unwrap_or(setting)),
            },
            Self::Variables => variable(setting),
            Self::File { name, content, offsets } => {
                format!("{name}:{}", offsets.get(key).map_or(1, |offset| text::line_at(content, *offset)))
            }
        }
    }
}

pub fn variable(key: &str) -> String {
    format!("APEX_{}", key.to_uppercase().replace('.', "_"))
}

pub struct Stack<'a> {
    /// The highest authority first.
    pub layers: &'a [Placed],
    pub in_force: Vec<InForce>,
}

impl Stack<'_> {
    /// The value of the first layer that has one.
    pub fn first<T: Serialize>(
        &mut self,
        key: &str,
        default: Option<T>,
        get: impl Fn(&Layer) -> Option<T>,
    ) -> Option<T> {
        let found = self.layers.iter().find_map(|placed| Some((get(&placed.layer)?, placed.origin.of(key))));
        let (value, source) = found.unzip();
        let value = value.or(default);
        self.note(key, &value, Vec::from_iter(source));
        value
    }

    /// The lists of all layers, joined.
    pub fn all<T: Clone + Serialize>(&mut self, key: &str, get: impl Fn(&Layer) -> &Vec<T>) -> Vec<T> {
        let giving = || self.layers.iter().filter(|placed| !get(&placed.layer).is_empty());
        let items: Vec<T> = giving().flat_map(|placed| get(&placed.layer).clone()).collect();
        self.note(key, &items, giving().map(|placed| placed.origin.of(key)).collect());
        items
    }

    pub fn note(&mut self, key: &str, value: &impl Serialize, mut sources: Vec<String>) {
        sources.extend(sources.is_empty().then(|| "default".to_owned()));
        self.in_force.push(InForce {
            key: key.to_owned(),
            value: serde_json::to_value(value).unwrap_or_default(),
            sources,
        });
    }
}
