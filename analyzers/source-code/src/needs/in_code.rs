//! The environment variables without which the code fails.

use std::collections::BTreeMap;

use apex_files::Role;
use apex_model::{Evidence, Fact, FactKind, Subject, regex, text};

use crate::facts::Facts;

pub fn required_variables(facts: &Facts) -> Vec<Fact> {
    let is_provided = regex!(
        r"^(HOME|PATH|USER|PWD|SHELL|TERM|TMPDIR|TEMP|CI|APPDATA|LOCALAPPDATA|USERPROFILE|OUT_DIR|TARGET|PROFILE|VIRTUAL_ENV|NODE_ENV)$|^(GITHUB|GH|RUNNER|INPUT|CARGO|CI|XDG|AWS_LAMBDA|VERCEL|npm)_"
    );
    // Scripts for CI and releases get their variables from the workflow that runs them.
    let is_tooling = regex!(r"(^|/)(\.[^/]+|scripts?|tools?|ci|hack|bin|rakelib|evals?|benchmarks?)/|(^|/)build\.rs$");
    let is_variable = regex!(r"^[A-Z][A-Z0-9_]+$");
    let mut required: BTreeMap<&str, (&str, usize)> = BTreeMap::new();
    for source in facts.product().filter(|source| !is_tooling.is_match(&source.path)) {
        let in_product = source.required_variables(facts.files).iter().filter(|(_, line)| source.is_product(*line));
        for (name, line) in in_product.filter(|(name, _)| is_variable.is_match(name) && !is_provided.is_match(name)) {
            required.entry(name).or_insert((&source.path, *line));
        }
    }
    required.retain(|name, (file, line)| is_unconditional(facts, name, file, *line));
    let fact = |(name, (file, line)): (&str, (&str, usize))| {
        let place = facts.quote(file, line, name, "This fails without it")?;
        Some(Fact::new(Subject::Variable(name.to_owned()), FactKind::RequiredByCode, place))
    };
    required.into_iter().filter_map(fact).collect()
}

pub fn setting_of(facts: &Facts, variable: &Subject) -> Option<Fact> {
    let file = facts.file_with_word(Role::Other, variable.name())?;
    Some(Fact::new(variable.clone(), FactKind::NamedInSettings, Evidence::file(&file.path, "This names it")))
}

/// The file in which the repository lists its variables.
pub fn sample_file(facts: &Facts) -> Option<Fact> {
    let names = [".env.example", ".env.sample", ".env.template", ".env.dist", "example.env"];
    let file = names.iter().find(|name| facts.files.exists(name))?;
    let place = Evidence::file(file, "It lists the variables");
    Some(Fact::new(Subject::Path((*file).to_owned()), FactKind::SampleVariables, place))
}

/// Any other use of the name may be a guard, a default or the line that sets it, in any language.
fn is_unconditional(facts: &Facts, name: &str, file: &str, line: usize) -> bool {
    let content = facts.files.text(file).unwrap_or_default();
    let is_written = regex!(r#"\]\s*=[^=]|^\s*del |\|\||\?\?"#).is_match(text::line(&content, line));
    let is_guarded = facts.files.with_role(Role::Source).any(|source| {
        let search = || {
            let code = facts.files.text(&source.path).filter(|code| code.contains(name));
            code.is_some_and(|code| code.lines().any(|other| guards_or_sets(other, name)))
        };
        facts.files.remember(source, ("guards", name), search)
    });
    !is_written && !content.contains("KeyError") && !is_guarded
}

fn guards_or_sets(line: &str, name: &str) -> bool {
    let by_call = regex!(
        r"\.get\(|getenv\(|(?i:set_?(default|var|env)|putenv)|\.env\(| in os\.environ|key\?|\.is_ok\(|\.ok\(|unwrap_or"
    );
    let by_operator = regex!(r#"^["']?\]?\s*(=[^=]|:|\?\?|\|\||\? |&&)"#);
    text::find_word(line, name).any(|at| {
        // `KEY = os.environ["KEY"]` names a constant after the variable, and sets nothing.
        let rest = &line[at + name.len()..];
        by_call.is_match(line)
            || by_operator.is_match(rest) && !text::has_word(rest, name)
            || regex!(r"if \(process\.env\.$").is_match(&line[..at])
    })
}
