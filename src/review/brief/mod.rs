//! The task for a reviewing agent: fixed instructions, and as much of what apex knows as the budget has room for.

mod found;
mod leads;
mod lists;
mod passages;
mod struggles;

use anyhow::{Result, ensure};
use apex_model::words::thousands;
use apex_model::{Findings, StoredReport, text};
use apex_workspace::Workspace;

/// In tokens. It holds the first leads of a large repository, and leaves an agent's context to the code.
pub const DEFAULT_BUDGET: usize = 10_000;
const CHARACTERS_PER_TOKEN: usize = 4;

const TASK: &str = include_str!("task.md");
const ANSWER: &str = include_str!("answer.md");

/// One scan, and the workspace that it read, with all of its parts.
pub struct Known<'a> {
    pub workspace: &'a Workspace,
    pub findings: &'a Findings,
    pub reports: &'a [StoredReport],
}

/// `submit` is the command that takes the answer.
pub fn write(Known { workspace, findings, reports }: &Known, submit: &str, budget: usize) -> Result<String> {
    let (guides, passages) = passages::lists(workspace);
    let lists = [
        guides,
        passages,
        leads::shared_modules(workspace),
        leads::large_changes(workspace),
        struggles::list(findings, reports),
        found::by_apex(findings),
        found::by_reviews(findings, reports),
    ];
    // A checkout on Windows may have given the two texts other line endings.
    let whole = |middle: String| {
        let note = format!("This task was made to fit {} tokens; `--budget` sets that.", thousands(budget as u64));
        format!("{TASK}\n{middle}{ANSWER}\n    {}\n\n{note}\n", crate::render::one_line(submit)).replace('\r', "")
    };
    let fixed = whole(lists::fit(&lists, 0)).chars().count();
    let room = budget.saturating_mul(CHARACTERS_PER_TOKEN).checked_sub(fixed);
    // The note names the budget, so the least that works is rounded up.
    let least = (text::tokens(fixed) + 1).next_multiple_of(100);
    ensure!(room.is_some(), "the instructions alone need a budget of {least} tokens; raise --budget");
    Ok(whole(lists::fit(&lists, room.unwrap_or(0))))
}
