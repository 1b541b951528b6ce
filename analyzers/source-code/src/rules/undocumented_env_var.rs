use std::collections::BTreeMap;

use apex_files::Role;
use apex_model::rule::prelude::*;
use apex_model::text;

use crate::facts::Facts;

pub const INFO: RuleInfo = RuleInfo {
    id: "undocumented-env-var",
    subcategory: Subcategory::Unreproducible,
    summary: "The code fails without an environment variable that nothing documents or sets.",
    why: "An agent cannot start the program, and does not know what value to give.",
    example: "The code requires `BILLING_KEY`, and nothing documents it",
};

pub fn check(facts: &Facts) -> Vec<Insight> {
    let is_provided = regex!(
        r"^(HOME|PATH|USER|PWD|SHELL|TERM|TMPDIR|TEMP|CI|APPDATA|LOCALAPPDATA|USERPROFILE|OUT_DIR|TARGET|PROFILE|VIRTUAL_ENV|NODE_ENV)$|^(GITHUB|GH|RUNNER|INPUT|CARGO|CI|XDG|AWS_LAMBDA|VERCEL|npm)_"
    );
    // Scripts for CI and releases get their variables from the workflow that runs them.
    let is_tooling = regex!(r"(^|/)(\.[^/]+|scripts?|tools?|ci|hack|bin|rakelib|evals?|benchmarks?)/|(^|/)build\.rs$");
    let mut required: BTreeMap<&str, (&str, usize)> = BTreeMap::new();
    for source in facts.product().filter(|source| !is_tooling.is_match(&source.path)) {
        let in_product = source.required_variables(facts.files).iter().filter(|(_, line)| source.is_product(*line));
        for (name, line) in
            in_product.filter(|(name, _)| regex!(r"^[A-Z][A-Z0-9_]+$").is_match(name) && !is_provided.is_match(name))
        {
            required.entry(name).or_insert((&source.path, *line));
        }
    }
    required.retain(|name, (file, line)| is_unconditional(facts, name, file, *line));
    if required.is_empty() {
        return Vec::new();
    }
    let docs = facts.documentation();
    required.retain(|name, _| !docs.contains(&name.to_lowercase()) && !facts.any_has_word(Role::Other, name));
    required.into_iter().filter_map(|(name, (file, line))| insight(facts, name, file, line)).collect()
}

/// Any other use of the name may be a guard, a default or the line that sets it.
fn is_unconditional(facts: &Facts, name: &str, file: &str, line: usize) -> bool {
    let content = facts.files.text(file).unwrap_or_default();
    let is_written = regex!(r#"\]\s*=[^=]|^\s*del |\|\||\?\?"#).is_match(text::line(&content, line));
    let guards = |other: &str| {
        regex!(r"\.get\(|getenv\(|setdefault|set_var| in os\.environ|key\?|\]\s*=[^=]").is_match(other)
            && text::has_word(other, name)
    };
    let is_guarded = facts.product().any(|source| {
        let search =
            || facts.files.text(&source.path).is_some_and(|code| code.contains(name) && code.lines().any(guards));
        facts.files.get(&source.path).is_some_and(|file| facts.files.remember(file, ("guards", name), search))
    });
    !is_written && !content.contains("KeyError") && !is_guarded
}

fn insight(facts: &Facts, name: &str, file: &str, line: usize) -> Option<Insight> {
    let insight = INFO
        .insight("prerequisite", name, format!("The code requires {}, and nothing documents it", code(name)))
        .gather(
            "variables",
            "The code requires {count} environment variables that nothing documents",
            "They are {subjects}.",
            "List the {count} variables in `.env.example`",
        )
        .cite(facts.quote(file, line, name, "This fails without it, and no doc or settings file names it")?)
        .impact(4, "It stops whoever runs that code on a fresh machine.")
        .effort(1, "One line for each.")
        .action(
            ActionType::AddDocs,
            format!("List {} in `.env.example`", code(name)),
            "Say what it is for, and where to get a value.",
        )
        .example_fix(format!("{name}="));
    Some(insight)
}
