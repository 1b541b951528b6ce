use apex_guides::{Category, ContextFile};
use apex_model::rule::prelude::*;
use apex_model::words::thousands;
use apex_model::{Agent, text};

use crate::facts::Facts;

pub const INFO: RuleInfo = RuleInfo {
    id: "heavy-context",
    subcategory: Subcategory::ContextOverload,
    summary: "An agent starts every session with many tokens, much of it doubled or in rules that could load on demand.",
    why: "Every request pays for them, and the few rules that matter are lost among the rest.",
    example: "Every Cursor session starts with 54,000 tokens, and 31,000 are doubled or could load on demand",
};

/// Several times what the usual guide takes.
const HEAVY_TOKENS: u64 = 15_000;
/// A sixth of the context that most models have.
const VERY_HEAVY_TOKENS: u64 = 33_000;
/// A smaller rule is not worth moving.
const SMALLEST_TOKENS: u64 = 1500;
/// The share of the tokens that the fix must save.
const SMALLEST_SAVING: f64 = 0.25;
/// Below this share of common lines they are two guides, not two copies.
const COPY: f64 = 0.4;

pub fn check(facts: &Facts) -> Vec<Problem> {
    let heavy = facts.context.agents_in_use.iter().map(|agent| (facts.context.always_on_tokens(*agent), *agent));
    let mut heavy: Vec<_> = heavy.filter(|(tokens, _)| *tokens >= HEAVY_TOKENS).collect();
    heavy.sort_by_key(|(tokens, _)| std::cmp::Reverse(*tokens));
    heavy.into_iter().find_map(|(tokens, agent)| problem(facts, agent, tokens)).into_iter().collect()
}

/// Why `file` need not always load, and what to do about it.
fn spare(file: &ContextFile, earlier: &[&ContextFile]) -> Option<(String, String)> {
    let name = code(&file.path);
    // Each entry file is there for an agent of its own, which would miss it.
    let is_copy = |other: &&&ContextFile| {
        file.category != Category::EntryPoint && text::similarity(other.text(), file.text()) >= COPY
    };
    if let Some(original) = earlier.iter().find(is_copy) {
        return Some((
            format!("it repeats much of {}", code(&original.path)),
            format!("Keep one of {name} and {}.", code(&original.path)),
        ));
    }
    match file.category {
        Category::Rule if file.front.is_on("alwaysApply") => Some((
            "`alwaysApply` loads it for every task".to_owned(),
            match file.front.globs("globs").iter().find(|glob| regex!(r"^[*/.]+$").is_match(glob)) {
                Some(glob) => {
                    format!("In {name}, set `alwaysApply: false` and narrow {}, which matches every file.", code(glob))
                }
                None => format!("In {name}, set `alwaysApply: false` and give `globs` or a `description`."),
            },
        )),
        Category::Rule if file.path.starts_with(".claude/") => Some((
            "it has no `paths`, so it loads for every task".to_owned(),
            format!("Give {name} `paths` in its header, or make it a skill."),
        )),
        Category::LinkedDoc
            if file.tokens() >= 2 * SMALLEST_TOKENS
                && earlier.iter().any(|guide| guide.tokens() >= SMALLEST_TOKENS / 3) =>
        {
            Some(("an `@` import loads all of it".to_owned(), format!("Link to {name} without the `@`.")))
        }
        _ => None,
    }
}

fn problem(facts: &Facts, agent: Agent, total: u64) -> Option<Problem> {
    let loaded = facts.context.always_loaded(agent);
    let large = loaded.iter().enumerate().filter(|(_, file)| file.tokens_for(agent) >= SMALLEST_TOKENS);
    let mut spared: Vec<_> =
        large.filter_map(|(at, file)| Some((file.tokens_for(agent), file, spare(file, &loaded[..at])?))).collect();
    spared.sort_by_key(|(tokens, ..)| std::cmp::Reverse(*tokens));
    let (saving, about) =
        (spared.iter().map(|(tokens, ..)| tokens).sum::<u64>(), |tokens: u64| thousands(tokens / 100 * 100));
    (saving as f64 >= SMALLEST_SAVING * total as f64).then(|| {
        INFO.problem(
            "always-on",
            agent.label(),
            format!(
                "Every {} session starts with {} tokens, and {} are doubled or could load on demand",
                agent.label(),
                about(total),
                about(saving)
            ),
        )
        .cite_all(spared.iter().map(|(tokens, file, (why, _))| {
            Evidence::file(&file.path, format!("About {} tokens; {why}", about(*tokens)))
        }))
        .impact(if total >= VERY_HEAVY_TOKENS { 7 } else { 4 }, "It is spent before the agent has read a line of code.")
        .effort(3, "Deciding when each file is needed, and an edit to each.")
        .action(
            ActionType::ConfigureTools,
            format!("Load {} only when needed", count(spared.len(), "file")),
            "Keep always on only what every task needs.",
        )
        .example_fix(spared.iter().map(|(.., (_, advice))| advice.as_str()).collect::<Vec<_>>().join("\n"))
    })
}
