//! `apex skills promote`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use apex_model::{SCHEMA_VERSION, words};
use apex_skill_routing::promote::{Promotion, observed, promote};
use apex_skill_routing::skill;
use serde_json::json;

use super::shared::{Common, Period, read_log, skills};
use crate::cli::output;
use crate::render::one_line;
use crate::store;

/// Never a file that people curate.
const DEFAULT_TARGET: &str = "skills-observed.json";

#[derive(clap::Args)]
pub struct Arguments {
    /// The file of cases to add to [default: skills-observed.json at the git root]
    #[arg(long, value_name = "FILE")]
    target: Option<PathBuf>,
    /// Read the agent logs in this file or folder, and discover none
    #[arg(long, value_name = "PATH")]
    logs: Vec<PathBuf>,
    /// Count the cases, and write nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    period: Period,
    #[command(flatten)]
    common: Common,
}

pub fn run(Arguments { target, logs, dry_run, period, common }: Arguments) -> Result<ExitCode> {
    let mut flags = period.flags();
    flags.logs.paths = (!logs.is_empty()).then_some(logs);
    let (settings, repo) = common.open(flags)?;
    let options = &settings.skills;
    ensure!(options.quotes, "cases hold what people typed, and `logs.quotes = false` keeps that out of every file");
    let usual = repo.location.root.join(DEFAULT_TARGET);
    ensure!(target.is_some() || !usual.is_symlink(), "{} is a symlink, which apex does not follow", usual.display());
    let target = target.unwrap_or(usual);

    let (since, until) = period.span(options);
    let log = options.audit.as_ref().map(|file| read_log(file, (since, until))).transpose()?;
    let (uses, unread) = apex_agent_logs::skill_uses(&repo, &settings.logs, since.as_second()..=until.as_second());
    if !unread.is_empty() {
        output::warn(&format!("could not read {}", words::code_list(unread.iter().map(|log| &log.path), 3)));
    }
    let resolves = log.iter().flat_map(|log| &log.resolves);
    let fetched = resolves.filter_map(|resolve| Some((resolve.query.as_str(), resolve.accepted()?.skill_id.as_str())));
    let skills = skills(&repo)?;
    let (ids, names) = (skill::ids(&skills), skill::ids_by_name(&skills));
    // Agents call a skill by the name in its header, and a plugin's skill as `plugin:name`.
    let called = uses.iter().filter_map(|one| Some((one.request.as_str(), *names.get(one.skill.rsplit(':').next()?)?)));
    let cases = observed(fetched.filter(|(_, id)| ids.contains(id)).chain(called), options.scrub);

    let target_path = target.display().to_string();
    let Promotion { promoted, skipped_existing } = promote(&target, cases, options.scrub, dry_run)
        .with_context(|| format!("cannot add cases to {target_path}"))?;
    output::warn(
        "promoted queries are raw user text, apart from the secrets that apex knows; read them before you commit or share them",
    );
    let text = if common.json {
        let since = format!("{since:.3}");
        store::to_json(&json!({"schema_version": SCHEMA_VERSION, "dry_run": dry_run, "since": since,
            "target_path": target_path, "promoted": promoted, "skipped_existing": skipped_existing}))?
    } else {
        let (verb, cases) = (if dry_run { "Would add" } else { "Added" }, words::count(promoted, "case"));
        one_line(&format!("{verb} {cases} to {target_path}; it had {skipped_existing} of those observed already."))
            + "\n"
    };
    output::print_exactly(&text)?;
    Ok(ExitCode::SUCCESS)
}
