use apex_core::commands::{Invocation, Manifest, Runner, Wanted, invocations};
use apex_core::rule::prelude::*;
use apex_core::time;

use crate::declarations::{self, Retirement};
use crate::editing;
use crate::facts::{Facts, Guide};
use crate::mentions::{CallMention, is_placeholder};

pub const INFO: RuleInfo = RuleInfo {
    id: "stale-command",
    subcategory: Subcategory::StaleDocs,
    summary: "An instruction runs a script, task, target or package that the repository does not declare.",
    why: "The command fails, and the agent must guess another or skip the step.",
    example: "`CLAUDE.md` tells agents to run `pnpm run test:evals`, and there is no `test:evals`",
};

pub fn check(facts: &Facts) -> Vec<Insight> {
    let mut found = Vec::new();
    for guide in &facts.guides {
        for mention in &guide.calls {
            let named = invocations(&mention.call).into_iter().filter(|wanted| is_literal(&wanted.name));
            found.extend(named.filter_map(|wanted| judge(facts, guide, mention, &wanted)));
        }
    }
    found
}

fn is_literal(name: &str) -> bool {
    regex!(r"^[:@]?[A-Za-z][\w:./-]*\w$").is_match(name)
        && !is_placeholder(name)
        && !regex!(
            r"^[A-Z_]+$|(?i)^(script|task|target|command|package|crate|name|recipe|module)([_-]?name)?$|[_-]name$"
        )
        .is_match(name)
}

fn judge(facts: &Facts, guide: &Guide, mention: &CallMention, wanted: &Invocation) -> Option<Insight> {
    let place = &mention.place;
    let folder = path::join(guide.file.folder(), mention.call.folder.as_deref()?)?;
    let folder =
        path::join(&folder, wanted.folder.as_deref().unwrap_or("")).filter(|folder| facts.files.exists(folder))?;
    let member = wanted
        .member
        .as_deref()
        .and_then(|member| facts.commands.of(wanted.runner).find(|found| found.package.as_deref() == Some(member)));
    let manifest = member.or_else(|| facts.commands.nearest(wanted.runner, &folder));
    if manifest.is_some_and(|manifest| declarations::declares(manifest, wanted))
        || place.is_disowned()
        || place.is_elsewhere()
    {
        return None;
    }
    let is_declared_elsewhere = declarations::is_known(facts, wanted);
    // The guide may well mean another folder, unless it names none and the task was here when it was written.
    let names_a_folder = || {
        guide.paths.iter().any(|(other, found)| {
            found.is_some()
                && place
                    .document
                    .lead_ins(place.block)
                    .take(2)
                    .chain([place.block])
                    .any(|block| std::ptr::eq(block, other.place.block))
                && found.as_ref().is_some_and(|found| {
                    facts
                        .commands
                        .nearest(wanted.runner, found)
                        .is_some_and(|there| declarations::declares(there, wanted))
                })
        })
    };
    if is_declared_elsewhere && (wanted.wanted != Wanted::Task || wanted.member.is_some() || names_a_folder()) {
        return None;
    }
    let retirement = declarations::retirement(facts, manifest, wanted, &folder);
    let was_true = retirement.as_ref().is_some_and(|retired| guide.past.said_before(&wanted.name, retired.position));
    let respelled = manifest.and_then(|manifest| declarations::respelled(manifest, &wanted.name));
    let is_closed = manifest.is_some_and(|manifest| is_complete(manifest, wanted));
    let is_proven = was_true
        || !is_declared_elsewhere
            && (respelled.is_some() || guide.is_eager() && (retirement.is_some() || is_closed && !place.is_example()));
    is_proven.then(|| insight(facts, guide, mention, wanted, (manifest, retirement), respelled))
}

/// Whether what cannot be found in `manifest` cannot come from anywhere else.
fn is_complete(manifest: &Manifest, wanted: &Invocation) -> bool {
    match wanted.wanted {
        Wanted::Package | Wanted::Target => true,
        Wanted::Task if wanted.runner == Runner::Gradle => wanted.name.contains(':'),
        Wanted::Task => !manifest.is_open,
        // No program has a colon in its name.
        Wanted::TaskOrProgram => !manifest.is_open && wanted.name.contains(':') && wanted.runner == Runner::Node,
    }
}

fn insight(
    facts: &Facts,
    guide: &Guide,
    mention: &CallMention,
    wanted: &Invocation,
    proof: (Option<&Manifest>, Option<Retirement>),
    respelled: Option<&str>,
) -> Insight {
    let (manifest, retirement) = proof;
    let text = guide.file.text();
    let line = guide
        .file
        .document
        .line_at(mention.place.offset + text[mention.place.offset..].find(&wanted.name).unwrap_or(0));
    let (name, guide_name) = (code(&wanted.name), code(guide.name()));
    let successor = retirement.as_ref().and_then(|retired| retired.successor.as_deref()).or(respelled);
    let detail = match (&retirement, manifest) {
        (Some(retired), _) => format!(
            "{name} left {} in {} on {}",
            code(&retired.file),
            retired.commit.short_id(),
            time::date(retired.commit.time)
        ),
        (None, Some(manifest)) if matches!(wanted.wanted, Wanted::Task | Wanted::TaskOrProgram) => {
            format!("{} does not declare {name}", code(&manifest.file))
        }
        _ => format!("Nothing in the repository is named {name}"),
    };
    let action = match successor {
        Some(new) => format!("Change {name} to {} on line {line}", code(new)),
        None => format!("Give a command that exists on line {line} of {guide_name}"),
    };
    let closest = manifest
        .and_then(|manifest| declarations::closest(manifest, &wanted.name))
        .map_or(String::new(), |task| format!(" The closest that exists is {}.", code(task)));
    // The word before the name keeps the edit out of the prose on the same line.
    let lead = mention.call.words.windows(2).find(|pair| pair[1] == wanted.name).map(|pair| &pair[0]);
    let edit = lead.zip(successor).and_then(|(lead, new)| {
        editing::replace(facts.files, guide.file, line, &format!("{lead} {}", wanted.name), &format!("{lead} {new}"))
    });
    INFO.insight(
        "command",
        &wanted.name,
        format!(
            "{guide_name} tells agents to run {}, and there is no {name}",
            code(&apex_core::words::clip(&mention.call.text, 60))
        ),
    )
    .gather(
        guide.original,
        format!("{guide_name} gives {{count}} commands that do not exist"),
        "The repository does not declare {subjects}.",
        format!("Correct or delete the {{count}} commands in {guide_name}"),
    )
    .describe(format!("{detail}."))
    .cite(guide.file.quote(line, &wanted.name, detail))
    .cite_all(
        retirement
            .iter()
            .map(|retired| Evidence::commit(retired.commit, format!("{name} left {}", code(&retired.file)))),
    )
    .impact(guide.stakes(), guide.file.reach())
    .effort(if successor.is_some() { 1 } else { 2 }, "An edit to each cited line.")
    .action(
        ActionType::AddDocs,
        action,
        format!(
            "Use the command that does this job now, or drop the line.{closest}{}",
            editing::regenerate(guide.file)
        ),
    )
    .example_fix(successor.map(|new| format!("{} → {new}", wanted.name)))
    .edit(edit)
}
