//! `apex history`

use std::io::IsTerminal;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use apex_model::SCHEMA_VERSION;
use apex_model::time::{self, Window};
use apex_model::words::count;
use jiff::Timestamp;
use serde_json::json;

use super::{common, output};
use crate::store::history::{Records, cutoff};
use crate::{render, store};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// The output folder of the scans [default: .apex at the git root]
    #[arg(long, value_name = "DIR", global = true)]
    out: Option<PathBuf>,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Remove old records; the newest always stays
    Prune(Prune),
}

#[derive(clap::Args)]
struct Prune {
    /// Remove what is older than this: 12h, 30d, 2w, 6m, 1y or a date [default: history.retention_days]
    #[arg(long, value_name = "WINDOW")]
    older_than: Option<Window>,
    /// Say what would be removed, and remove nothing
    #[arg(long)]
    dry_run: bool,
    /// Do not ask
    #[arg(long, short)]
    yes: bool,
    /// Use this time as the clock
    #[arg(long, value_name = "TIME", value_parser = time::parse_instant)]
    now: Option<Timestamp>,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let out = common::results_folder(arguments.out.as_ref())?;
    ensure!(arguments.out.is_none() || out.is_dir(), "{} is not a folder", out.display());
    let writes = matches!(&arguments.command, Some(Command::Prune(prune)) if !prune.dry_run) && out.is_dir();
    let folder = writes.then(|| output::lock(&out, false)).transpose()?;
    let mut records = Records::list(&out);
    match &arguments.command {
        None => list(&mut records, arguments.json)?,
        Some(Command::Prune(options)) => prune(&mut records, options, folder.as_ref(), arguments.json)?,
    }
    records.problems.iter().for_each(|problem| output::warn(&format!("{problem:#}")));
    let is_refused = records.problems.iter().any(anyhow::Error::is::<store::TooNew>);
    Ok(if is_refused { ExitCode::from(common::EXIT_ERROR) } else { ExitCode::SUCCESS })
}

fn list(records: &mut Records, as_json: bool) -> Result<()> {
    let points: Vec<_> = records.all().into_iter().map(|(_, record)| record.point).collect();
    match as_json {
        true => output::print_exactly(&store::to_json(&json!({"schema_version": SCHEMA_VERSION, "scans": points}))?),
        false => output::print(&render::history::text(&points)),
    }
}

/// Without a locked `folder`, nothing is removed.
fn prune(records: &mut Records, options: &Prune, folder: Option<&store::Folder>, as_json: bool) -> Result<()> {
    let now = options.now.unwrap_or_else(common::clock);
    let cutoff = match &options.older_than {
        Some(window) => Some(window.start(now)),
        None => cutoff(common::settings_here()?.1.retention_days, now),
    };
    let mut old = cutoff.map(|cutoff| records.older_than(cutoff, None)).unwrap_or_default();
    if let Some(folder) = folder.filter(|_| !old.is_empty()) {
        if !options.yes
            && !is_confirmed(&format!("Remove {} of {}? [y/N]", old.len(), count(records.count(), "record")))?
        {
            old.clear();
        }
        folder.publish(&[], &old.iter().map(|(file, _)| file.clone()).collect::<Vec<_>>())?;
    }
    let kept = records.count() - old.len();
    if as_json {
        let removed = old.iter().map(|(file, record)| json!({"file": file, "scan_id": record.point.scan_id, "generated_at": record.point.generated_at}));
        let removed: Vec<_> = removed.collect();
        let result = json!({"schema_version": SCHEMA_VERSION, "dry_run": options.dry_run, "cutoff": cutoff, "removed": removed, "kept": kept});
        return output::print_exactly(&store::to_json(&result)?);
    }
    let (verb, files) =
        (if options.dry_run { "Would remove" } else { "Removed" }, old.iter().map(|(file, _)| format!("{file}\n")));
    output::print(&format!("{}{verb} {}, leaving {kept}.\n", files.collect::<String>(), count(old.len(), "record")))
}

fn is_confirmed(question: &str) -> Result<bool> {
    ensure!(std::io::stdin().is_terminal(), "nothing was removed: add --yes, or --dry-run to see what would go");
    output::note(question);
    let answer = std::io::stdin().lines().next().transpose()?.unwrap_or_default();
    Ok(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}
