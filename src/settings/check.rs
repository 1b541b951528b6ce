//! Finds the values that have the right type and no meaning.

use anyhow::{Result, anyhow};
use apex_meaning::Service;
use apex_model::regex;
use apex_model::time::Window;
use apex_skill_routing::Limits;
use globset::GlobBuilder;

use super::origin::Placed;
use crate::registry;

/// `external` holds the names of the external analyzers in all layers.
pub fn check(Placed { layer, origin }: &Placed, external: &[&str]) -> Result<()> {
    let fault = |key: String, message: String| Err(anyhow!("{}: {message}", origin.of(&key)));
    let (built_in, rules) = (registry::names(), registry::rule_ids());
    for (index, analyzer) in layer.analyzers.iter().enumerate() {
        let (key, name) = (format!("analyzers.{index}"), analyzer.name.as_str());
        if !regex!(r"^[a-z0-9]+(-[a-z0-9]+)*$").is_match(name) {
            return fault(
                key,
                format!("an analyzer cannot be named `{name}`; use lower-case letters, digits and dashes"),
            );
        } else if built_in.contains(&name) || external.iter().filter(|other| **other == name).count() > 1 {
            return fault(key, format!("there is another analyzer named `{name}`"));
        } else if analyzer.command.is_empty() {
            return fault(key, "`command` needs a program".to_owned());
        }
    }
    let analyzers = [&built_in, external].concat();
    for (key, names) in [("only", &layer.only), ("skip", &layer.skip)] {
        if let Some((index, name)) =
            names.iter().flatten().enumerate().find(|(_, name)| !analyzers.contains(&name.as_str()))
        {
            return fault(format!("{key}.{index}"), unknown("analyzer", name, analyzers));
        }
    }
    // An external analyzer's rules are named `analyzer/rule`, and only it knows them.
    let is_unknown = |id: &&String| !rules.contains(&id.as_str()) && !id.contains('/');
    if let Some(id) = layer.rules.keys().find(is_unknown) {
        return fault(format!("rules.{id}"), unknown("rule", id, rules));
    }
    if let Some(Err(message)) = layer.since.as_deref().map(str::parse::<Window>) {
        return fault("since".to_owned(), format!("`since`: {message}"));
    }
    for (model, price) in layer.prices.iter().flat_map(|prices| &prices.0) {
        if ![price.input, price.output, price.cache_read, price.cache_write]
            .iter()
            .all(|part| (0.0..1e9).contains(part))
        {
            return fault(format!("prices.{model}"), "a price must be a number of dollars, from 0 up".to_owned());
        }
    }
    for (name, service) in [("embedding", &layer.skills.embedding), ("reranker", &layer.skills.reranker)] {
        if let Some((field, why)) = service.as_ref().and_then(Service::fault) {
            return fault(format!("skills.{name}.{field}"), format!("`skills.{name}.{field}` {why}"));
        }
    }
    let Limits { k_lexical, k_vector, k_rerank } = layer.skills.limits();
    if k_rerank > k_lexical.saturating_add(k_vector) {
        let most = format!("`skills.k_lexical` and `skills.k_vector` together, {}", k_lexical + k_vector);
        return fault(
            "skills.k_rerank".to_owned(),
            format!("`skills.k_rerank` is {k_rerank}, and can be at most {most}"),
        );
    }
    for (index, pattern) in layer.exclude.iter().enumerate() {
        if let Err(error) = exclusion(pattern) {
            return fault(format!("exclude.{index}"), format!("`exclude`: {error}"));
        }
    }
    for (index, accept) in layer.accept.iter().enumerate() {
        let key = |field: &str| format!("accept.{index}.{field}");
        if let Some(id) = accept.rule.as_ref().filter(is_unknown) {
            return fault(key("rule"), unknown("rule", id, rules));
        } else if let Some(Err(error)) = accept.path.as_deref().map(exclusion) {
            return fault(key("path"), format!("`path`: {error}"));
        } else if accept.key.is_none() && accept.rule.is_none() {
            return fault(format!("accept.{index}"), "`accept` needs a `key` or a `rule`".to_owned());
        } else if accept.reason.trim().is_empty() {
            return fault(key("reason"), "`accept` needs a `reason`".to_owned());
        }
    }
    Ok(())
}

pub fn exclusion(pattern: &str) -> Result<globset::Glob, globset::Error> {
    GlobBuilder::new(pattern.trim_start_matches("./").trim_matches('/')).literal_separator(true).build()
}

/// "unknown rule `x`; did you mean `y`?"
pub fn unknown<'a>(kind: &str, given: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    let scored = known.iter().map(|name| (strsim::jaro_winkler(given, name), name));
    match scored.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|(score, _)| *score > 0.75) {
        Some((_, nearest)) => format!("unknown {kind} `{given}`; did you mean `{nearest}`?"),
        None if known.len() <= 12 => format!("unknown {kind} `{given}`; the choices are {}", known.join(", ")),
        None => format!("unknown {kind} `{given}`"),
    }
}
