//! The `APEX_*` variables.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};

use super::layer::{History, Layer, Logs};
use super::origin::variable;

pub fn layer() -> Result<Layer> {
    let text = |key: &str| std::env::var(variable(key)).ok().filter(|value| !value.is_empty());
    let names = |key: &str| text(key).map(|list| list.split(',').map(|name| name.trim().to_owned()).collect());
    let switch = |key: &str| match text(key).as_deref() {
        None => Ok(None),
        Some("1" | "true") => Ok(Some(true)),
        Some("0" | "false") => Ok(Some(false)),
        Some(other) => Err(anyhow!("{} is `{other}`: write true or false", variable(key))),
    };
    let number = |key: &str| {
        let parse =
            |text: String| text.parse().with_context(|| format!("{} is `{text}`: write a whole number", variable(key)));
        text(key).map(parse).transpose()
    };
    Ok(Layer {
        out: text("out").map(PathBuf::from),
        since: text("since"),
        only: names("only"),
        skip: names("skip"),
        logs: Logs { paths: None, contributor: text("logs.contributor"), quotes: switch("logs.quotes")? },
        offline: switch("offline")?,
        history: History { retention_days: number("history.retention_days")? },
        ..Layer::default()
    })
}
