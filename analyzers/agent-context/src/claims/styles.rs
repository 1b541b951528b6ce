//! Claims about quotes, indentation, semicolons and line length, against the formatter's settings.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use apex_files::Role;
use apex_guides::references::Guide;
use apex_guides::references::mentions::Place;
use apex_model::pattern::built_in;
use apex_model::words::code;
use apex_model::{Evidence, Regex, path, regex, text};

use super::checked::{Checked, Contradiction, Outcome, Said, is_prose, matches};
use super::tools::{area, is_advice};
use crate::model::Model;

/// How prose names each language, and the endings of its files.
const LANGUAGES: [(&str, &str, &[&str]); 5] = [
    (
        "JavaScript",
        "typescript|javascript|prettier|biome|eslint|tsx?|jsx?|frontend|react",
        &["js", "ts", "tsx", "jsx", "mjs", "vue", "svelte"],
    ),
    ("Python", "python|ruff|black|pep ?8", &["py"]),
    ("Ruby", "ruby|rubocop|rails", &["rb"]),
    ("Rust", "rust|rustfmt", &["rs"]),
    // These have no settings here. To know them keeps another language's from being applied.
    (
        "",
        "go|java|kotlin|php|swift|yaml|json|markdown|makefiles?|shell|sql|html|erb|css|commits?|subject|docstrings?|comments?|xml",
        &["go", "java", "kt", "php", "swift", "cs", "c", "cpp"],
    ),
];

const PRETTIER: &str = r"^(\.prettierrc|prettier\.config\.)";
const BIOME: &str = r"^biome\.jsonc?$";
const RUFF: &str = r"^(pyproject|\.?ruff)\.toml$";

/// The language, the topic, the settings file, and a pattern whose group is the value.
#[rustfmt::skip]
const SETTINGS: &[(&str, &str, &str, &str)] = &[
    ("JavaScript", "quotes", PRETTIER, r"\bsingleQuote\W+(true|false)"),
    ("JavaScript", "indentation", PRETTIER, r"useTabs\W+(true)"),
    ("JavaScript", "indentation", PRETTIER, r"tabWidth\W+([0-9])"),
    ("JavaScript", "semicolons", PRETTIER, r"semi\W+(true|false)"),
    ("JavaScript", "line length", PRETTIER, r"printWidth\W+([0-9]+)"),
    ("JavaScript", "quotes", BIOME, r"\bquoteStyle\W+(single|double)"),
    ("JavaScript", "indentation", BIOME, r"indentStyle\W+(tab)"),
    ("JavaScript", "indentation", BIOME, r"indentWidth\W+([0-9])"),
    ("JavaScript", "semicolons", BIOME, r"semicolons\W+(always|asNeeded)"),
    ("JavaScript", "line length", BIOME, r"lineWidth\W+([0-9]+)"),
    ("Python", "quotes", RUFF, r"(?m)^quote-style\W+(single|double)"),
    ("Python", "indentation", RUFF, r"(?m)^indent-style\W+(tab)"),
    ("Python", "line length", RUFF, r"(?m)^line-length\W+([0-9]+)"),
    ("Ruby", "quotes", r"^\.rubocop\.yml$", r"Style/StringLiterals:(?:\n .*)*?\n +EnforcedStyle: (single|double)"),
    ("Ruby", "line length", r"^\.rubocop\.yml$", r"Layout/LineLength:(?:\n .*)*?\n +Max: ([0-9]+)"),
    ("Rust", "line length", r"^\.?rustfmt\.toml$", r"(?m)^max_width\W+([0-9]+)"),
];

/// Each topic, and how a guide states it. The first group that takes part is the value.
fn topics() -> [(&'static str, &'static Regex); 4] {
    [
        ("quotes", regex!(r"(?i)\b(single|double)[ -]quot(?:es|ed strings)\b")),
        (
            "indentation",
            regex!(
                r"(?i)\b(?:([248])[ -]spaces?|(tab)s?)\b(?: \(?(?:for |of )?indent|, (?:single|double|no semi|semi))|\bindent\w*\W*(?: with| using)? +(?:([248]) spaces|(tab)s)"
            ),
        ),
        ("semicolons", regex!(r"(?i)\b(no|without|omit|use|with|always use) semicolons\b")),
        (
            "line length",
            regex!(
                r"(?i)\b(?:line[ -](?:length|width)|print ?width)\D{0,20}([0-9]{2,3})\b|\b([0-9]{2,3})[ -](?:char(?:acter)?s?|col(?:umn)?s?)(?: max(?:imum)?)? (?:line|width|per line)"
            ),
        ),
    ]
}

/// A setting or a guide's words, as one would say it.
fn plainly(topic: &str, value: &str) -> String {
    match (topic, value.to_lowercase().as_str()) {
        ("quotes", "true" | "single") => "single quotes".to_owned(),
        ("quotes", _) => "double quotes".to_owned(),
        ("indentation", "true" | "tab") => "tabs".to_owned(),
        ("indentation", width) => format!("{width} spaces"),
        ("semicolons", "false" | "asneeded" | "no" | "without" | "omit") => "no semicolons".to_owned(),
        ("semicolons", _) => "semicolons".to_owned(),
        (_, length) => format!("lines of {length} characters"),
    }
}

struct Setting<'a> {
    language: &'static str,
    topic: &'static str,
    value: String,
    file: &'a str,
    line: usize,
}

pub fn check<'a>(model: &'a Model<'a>) -> Vec<Checked<'a, Contradiction>> {
    let stated = model.eager_guides().flat_map(|guide| {
        topics().into_iter().flat_map(move |(topic, pattern)| {
            matches(guide, pattern, is_prose).into_iter().map(move |(place, found)| (guide, topic, place, found))
        })
    });
    let stated: Vec<_> = stated.collect();
    let settings = if stated.is_empty() { Vec::new() } else { settings(model) };
    let judge = |(guide, topic, place, found): &(&'a Guide<'a>, &str, Place<'a>, regex::Captures)| {
        let value = plainly(topic, found.iter().skip(1).flatten().next()?.as_str());
        let area = area(model, guide, place);
        let language = language(model, place, &area);
        let apply: Vec<&Setting> = settings
            .iter()
            .filter(|setting| {
                (setting.language, setting.topic) == (language, topic) && applies(path::parent(setting.file), &area)
            })
            .collect();
        let names_both = *topic == "quotes" && regex!(r"(?i)single.*double|double.*single").is_match(place.sentence());
        let outcome = match (apply.iter().find(|setting| setting.value == value), apply.first()) {
            (Some(setting), _) => Outcome::True(format!("{} says so", code(setting.file))),
            _ if names_both || !is_advice(place) => Outcome::NO_STATEMENT,
            (_, Some(setting)) => {
                let proof =
                    Evidence::setting(setting.file, setting.line, format!("The formatter is set to {}", setting.value));
                Outcome::contradicted(topic, (&value, &setting.value), proof)
            }
            _ => Outcome::Unknown("no formatter's settings that apex reads decide it"),
        };
        Some(Said::new(guide, *place, found[0].trim()).is(outcome))
    };
    stated.iter().filter_map(judge).collect()
}

fn settings<'a>(model: &Model<'a>) -> Vec<Setting<'a>> {
    static COMPILED: LazyLock<Vec<[Regex; 2]>> =
        LazyLock::new(|| SETTINGS.iter().map(|(.., name, value)| [*name, *value].map(built_in)).collect());
    let is_settings = regex!(r"(?i)(^|/)[^/]*(prettier|biome|ruff|pyproject|rubocop|rustfmt)[^/]*$");
    let mut found: Vec<Setting> = Vec::new();
    for file in model.files.all().iter().filter(|file| file.role.is_own() && is_settings.is_match(&file.path)) {
        let content = model.files.text(&file.path).unwrap_or_default();
        for ((language, topic, ..), [name, pattern]) in SETTINGS.iter().zip(&*COMPILED) {
            // With tabs, the width is only how they are shown.
            let is_settled = found.iter().any(|other| other.file == file.path && other.topic == *topic);
            let values = pattern
                .captures_iter(&content)
                .filter(|_| !is_settled && name.is_match(path::name(&file.path)))
                .filter_map(|value| value.get(1));
            found.extend(values.map(|value| Setting {
                language,
                topic,
                value: plainly(topic, value.as_str()),
                file: &file.path,
                line: text::line_at(&content, value.start()),
            }));
        }
    }
    found
}

/// The language that the nearest words name, or else the main one of the folder.
fn language(model: &Model, place: &Place, area: &str) -> &'static str {
    static NAMES: LazyLock<Vec<Regex>> =
        LazyLock::new(|| LANGUAGES.iter().map(|(_, spelling, _)| built_in(&format!(r"\b({spelling})\b"))).collect());
    let context = place.context();
    let named =
        context.lines().find_map(|words| Some(&LANGUAGES[NAMES.iter().rposition(|name| name.is_match(words))?]));
    let main = || {
        let mut sizes: BTreeMap<&str, u64> = BTreeMap::new();
        for file in model.files.under(area).iter().filter(|file| file.role == Role::Source) {
            let language = LANGUAGES.iter().find(|(.., endings)| endings.contains(&path::extension(&file.path)));
            *sizes.entry(language.map_or("", |(name, ..)| name)).or_default() += file.size + 1;
        }
        sizes.into_iter().max_by_key(|(_, size)| *size).map_or("", |(name, _)| name)
    };
    named.map_or_else(main, |(name, ..)| name)
}

/// Settings apply below them. Those of a folder just inside the area stand for it too, and deeper ones may be a template's.
fn applies(folder: &str, area: &str) -> bool {
    path::is_within(area, folder) || path::parent(folder) == area
}
