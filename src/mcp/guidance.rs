//! The tool `guidance_for_path`.

use anyhow::{Result, anyhow};
use apex_commands::Generators;
use apex_guides::{Catalogue, ContextFile, Load, Trigger};
use apex_model::{path, redact, text};
use apex_workspace::Needs;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::findings::put_commands;
use super::reply::{Repository, path_in, put, short};
use crate::check::to_run;
use crate::scan;

const MOST_LISTED: usize = 8;

#[derive(Deserialize, JsonSchema)]
pub struct Wanted {
    /// A file or folder, from the git root. It need not exist yet.
    path: String,
}

pub fn for_path(repository: &Repository, wanted: Wanted) -> Result<Value> {
    let (location, settings) = repository.open()?;
    let file = path_in(&location, &wanted.path)?;
    let workspace = scan::open(location, &settings, Needs { sources: false, ..Needs::ALL })?;
    let (files, unreadable) = (&workspace.files, |gap: apex_model::Gap| anyhow!(gap.detail));
    let (context, commands) = (workspace.context().map_err(unreadable)?, workspace.commands().map_err(unreadable)?);
    let name = |text: &str| short(&redact::name(text));

    let generated = Generators::read(files, commands).of(&file).map(|generated| {
        let (command, source) = (generated.command.as_deref().map(name), generated.source.as_deref().map(name));
        json!({"command": command, "source": source, "advice": short(&format!("Never edit it: {}.", generated.remedy()))})
    });
    let mut reply = json!({"path": name(&file), "exists": files.is_present(&file), "generated": generated});
    let guides = guides_for(context, &file);
    let listed = guides.iter().map(|(guide, trigger)| json!({"path": name(&guide.path), "loads": trigger}));
    put(&mut reply, "guides", listed, MOST_LISTED);
    // A file's name stands for it only if no other has that name.
    let spelling =
        if files.named(path::name(&file)).len() == 1 && file.contains('.') { path::name(&file) } else { &file };
    let mentions = context.instructions().flat_map(|guide| {
        let lines = (1..).zip(guide.text().lines()).filter(|(_, line)| text::has_word(line, spelling));
        lines.map(move |(line, _)| guide.quote(line, spelling, ""))
    });
    let mentions =
        mentions.map(|at| json!({"location": name(&at.location), "quote": at.snippet.as_deref().map(short)}));
    put(&mut reply, "mentions", mentions, MOST_LISTED);
    let companions = workspace.history().map(|history| history.companions(files, &file)).unwrap_or_default();
    let companions =
        companions.iter().map(|own| json!({"path": name(own.file), "together": own.together.len(), "of": own.changes}));
    put(&mut reply, "companions", companions, MOST_LISTED);
    let inside: Vec<&str> = files.under(&file).iter().map(|own| own.path.as_str()).collect();
    put_commands(
        &mut reply,
        &to_run::plan(&workspace, &if inside.is_empty() { vec![file.as_str()] } else { inside }).run,
    );
    let (view, gap) = (workspace.view(), workspace.history().err().map(|gap| format!("companions: {}", gap.detail)));
    put(&mut reply, "not_checked", gap.into_iter().chain(view.unread_inputs().into_iter().map(name)), MOST_LISTED);
    Ok(reply)
}

/// The guides that some agent loads for work on `file`, the most particular first.
fn guides_for<'a>(context: &'a Catalogue, file: &str) -> Vec<(&'a ContextFile, Trigger)> {
    let applies = |load: &&Load| {
        let Some(inside) = path::below(file, &load.folder) else { return false };
        let matches = |glob: &String| {
            let glob = glob.trim_start_matches("./").trim_matches('/');
            let anywhere = if glob.contains('/') { "" } else { "**/" };
            path::glob(&format!("{anywhere}{glob}"))
                .is_some_and(|glob| path::upwards(inside).any(|part| glob.is_match(part)))
        };
        load.trigger < Trigger::Glob || load.trigger == Trigger::Glob && load.globs.iter().any(matches)
    };
    let loaded =
        |guide: &'a ContextFile| Some((guide, guide.loads.iter().filter(applies).map(|load| load.trigger).min()?));
    let mut guides: Vec<_> = context.instructions().filter_map(loaded).collect();
    guides.sort_by_key(|(guide, trigger)| std::cmp::Reverse((*trigger, guide.folder().len())));
    guides
}
