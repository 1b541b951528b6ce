//! Reads the two settings files: the user's own, and the repository's, which is not trusted.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use apex_files::{Location, encoding};
use apex_model::{regex, text, words};
use serde::Deserialize;
use toml::de::{DeTable, DeValue};

use super::check::unknown;
use super::layer::Layer;
use super::origin::{Origin, Placed};
use super::places::{self, FILE_NAME};

/// A thousand acceptances take a tenth of this.
const LARGEST_SETTINGS: u64 = 1 << 20;
const LONGEST_KEY: usize = 80;

/// What only a flag or the user's own file may say, and what it would choose.
const TRUSTED_KEYS: &[(&str, &str)] = &[
    ("review", "whether a model's judgement fails a gate"),
    ("out", "the output folder"),
    ("analyzers", "a program to run"),
    ("github", "a host or a token"),
    ("logs.paths", "a folder of logs"),
    ("logs.contributor", "your name"),
    ("prices", "what tokens cost"),
    ("skills.audit", "an audit log"),
    ("skills.retention_days", "how long your audit log is kept"),
    ("skills.embedding", "a model"),
    ("skills.reranker", "a model"),
    ("skills.k_lexical", "how skills are routed"),
    ("skills.k_vector", "how skills are routed"),
    ("skills.k_rerank", "how skills are routed"),
];

pub fn of_user() -> Result<Option<Placed>> {
    let Some(file) = places::user_settings() else { return Ok(None) };
    let shown = file.display().to_string();
    let mut placed = parse(read(&file, &shown)?, &shown, None)?;
    let folder = std::path::absolute(&file)?.parent().map(Path::to_owned).unwrap_or_default();
    let layer = &mut placed.layer;
    for path in layer.logs.paths.iter_mut().flatten().chain(&mut layer.skills.audit) {
        *path = places::from(&folder, path);
    }
    for service in layer.skills.embedding.iter_mut().chain(&mut layer.skills.reranker).filter(|own| own.url.is_none()) {
        let named = service.model.as_ref().map(|model| (model, places::from(&folder, Path::new(model))));
        let is_folder = |(model, path): &(&String, PathBuf)| model.starts_with(['.', '/', '~']) || path.is_dir();
        service.folder = named.filter(is_folder).map(|(_, path)| path);
    }
    layer.out = layer.out.take().map(|out| places::from(Path::new(""), &out));
    layer.analyzers.iter_mut().for_each(|analyzer| analyzer.folder.clone_from(&folder));
    Ok(Some(placed))
}

pub fn of_repository(location: &Location, warnings: &mut Vec<String>) -> Result<Option<Placed>> {
    let file = location.root.join(FILE_NAME);
    let is_inside = |real: &PathBuf| location.relative(real).is_some() && real.is_file();
    let found = match &location.git {
        Ok(git) if location.reads_commit => git.committed_file(FILE_NAME, LARGEST_SETTINGS),
        Ok(git) if file.symlink_metadata().is_err() => {
            git.committed_file(FILE_NAME, LARGEST_SETTINGS).filter(|_| git.is_left_out(FILE_NAME))
        }
        _ if file.symlink_metadata().is_err() => None,
        _ => Some(file.canonicalize().ok().filter(is_inside).map(|real| read(&real, FILE_NAME)).transpose()?),
    };
    if matches!(found, Some(None)) {
        warnings.push(format!("{FILE_NAME} is not a plain file inside the repository, and was ignored"));
    }
    found.flatten().map(|bytes| parse(bytes, FILE_NAME, Some(warnings))).transpose()
}

fn read(file: &Path, shown: &str) -> Result<Vec<u8>> {
    if file.metadata().is_ok_and(|found| found.len() > LARGEST_SETTINGS) {
        bail!("{shown} is larger than {} MiB, the limit for settings", LARGEST_SETTINGS >> 20);
    }
    std::fs::read(file).with_context(|| format!("cannot read {shown}"))
}

/// With `warnings`, the file is a repository's, and they say what it was not allowed to set.
pub fn parse(bytes: Vec<u8>, shown: &str, warnings: Option<&mut Vec<String>>) -> Result<Placed> {
    let content = encoding::decode(&bytes);
    let locate = |error: toml::de::Error| {
        let line = error.span().map_or(1, |span| text::line_at(&content, span.start));
        anyhow!("{shown}:{line}: {}", explain(error.message(), text::line(&content, line)))
    };
    let mut table = DeTable::parse(&content).map_err(locate)?;
    let mut offsets = BTreeMap::new();
    note_offsets(table.get_ref(), "", &mut offsets);
    let origin = Origin::File { name: shown.to_owned(), content: content.clone(), offsets };
    if let Some(warnings) = warnings {
        for (key, what) in TRUSTED_KEYS.iter().filter(|(key, _)| remove(table.get_mut(), key)) {
            let place = origin.of(key);
            warnings.push(format!("{place}: `{key}` was ignored; only a flag or your own settings can choose {what}"));
        }
    }
    let layer = Layer::deserialize(toml::de::Deserializer::from(table)).map_err(locate)?;
    Ok(Placed { layer, origin })
}

/// Where each key starts, under its dotted name. The items of a list are named by their number.
fn note_offsets(table: &DeTable, prefix: &str, offsets: &mut BTreeMap<String, usize>) {
    for (key, value) in table {
        let name = format!("{prefix}{}", key.get_ref());
        if let DeValue::Table(inner) = value.get_ref() {
            note_offsets(inner, &format!("{name}."), offsets);
        }
        for (index, item) in value.get_ref().as_array().into_iter().flat_map(|items| items.iter()).enumerate() {
            offsets.insert(format!("{name}.{index}"), item.span().start);
            if let DeValue::Table(inner) = item.get_ref() {
                note_offsets(inner, &format!("{name}.{index}."), offsets);
            }
        }
        offsets.insert(name, key.span().start);
    }
}

fn remove(table: &mut DeTable, key: &str) -> bool {
    match key.split_once('.') {
        None => table.remove(key).is_some(),
        Some((outer, rest)) => match table.get_mut(outer).map(|value| value.get_mut()) {
            Some(DeValue::Table(inner)) => remove(inner, rest),
            _ => false,
        },
    }
}

/// Names the key, and for an unknown one the nearest that is valid.
fn explain(message: &str, line: &str) -> String {
    let mut quoted = regex!(r"`([^`]*)`").captures_iter(message).map(|found| found.extract::<1>().1[0]);
    let given = (message.starts_with("unknown field") || message.starts_with("unknown variant")).then(|| quoted.next());
    match (given.flatten(), line.split_once('=')) {
        (Some(given), _) => {
            unknown(if message.starts_with("unknown field") { "setting" } else { "value" }, given, quoted)
        }
        (None, Some((key, _))) => format!("`{}`: {message}", words::clip(key.trim(), LONGEST_KEY)),
        (None, None) => message.to_owned(),
    }
}
