use apex_files::{Kind, Target};
use apex_guides::{Category, ContextFile, Import, Trigger};
use apex_model::Agent;
use apex_model::rule::prelude::*;

use crate::facts::Facts;

pub const INFO: RuleInfo = RuleInfo {
    id: "broken-import",
    subcategory: Subcategory::UnreachableContext,
    summary: "An `@` import, or a symlink in an agent's place, leads nowhere.",
    why: "The agent gives no warning, and works without those instructions.",
    example: "`CLAUDE.md` imports `docs/style.md`, which does not exist",
};

pub fn check(facts: &Facts) -> Vec<Problem> {
    let inlines = |file: &&ContextFile| {
        let is_memory = file.category <= Category::Rule || file.category == Category::LinkedDoc;
        is_memory
            && [Agent::ClaudeCode, Agent::GeminiCli]
                .iter()
                .any(|agent| facts.is_in_use(*agent) && file.load(*agent).is_some())
    };
    let imports = facts
        .context
        .instructions()
        .filter(inlines)
        .flat_map(|file| file.imports.iter().map(move |import| (file, import)));
    let broken = imports.filter_map(|(file, import)| import_problem(facts, file, import));
    broken.chain(facts.context.broken_links.iter().filter_map(|link| link_problem(facts, link))).collect()
}

fn import_problem(facts: &Facts, file: &ContextFile, import: &Import) -> Option<Problem> {
    let target = path::join(path::parent(&file.path), &import.written).filter(|_| import.target == Target::Missing)?;
    // `@` also starts handles, scoped packages and decorators, so it takes a document's ending to be an import.
    let is_document = regex!(r"^[\w./-]+\.(md|mdc|mdx|markdown|txt|rst|json|toml|ya?ml)$").is_match(&import.written);
    let removal = facts
        .history
        .and_then(|history| history.removal(&target))
        .filter(|removal| !removal.is_folder && import.written.contains(['.', '/']));
    let is_made_later = facts.files.is_ignored(&target) || target.contains(".local.") || target.starts_with(".tessl/");
    let resolves_from_link = file
        .aliases
        .iter()
        .filter_map(|alias| path::join(path::parent(alias), &import.written))
        .any(|other| facts.files.exists(&other));
    let loads_anyway = facts
        .context
        .get(&import.written)
        .is_some_and(|meant| meant.trigger_for(Agent::ClaudeCode) == Some(Trigger::Always));
    if !is_document && removal.is_none() || is_made_later || resolves_from_link || loads_anyway {
        return None;
    }
    let from_root = facts.files.get(&import.written).map(|found| path::relative(&found.path, path::parent(&file.path)));
    let (name, written) = (code(&file.path), format!("@{}", import.written));
    let problem = INFO
        .problem("path", &target, format!("{name} imports {}, which does not exist", code(&target)))
        .dead_reference(
            Subject::Path(target.clone()),
            DeadReference { commit: removal.as_ref().map(|removal| removal.commit.id.to_string()), successor: None },
        )
        .gather(
            &file.path,
            format!("{name} has {{count}} imports that lead nowhere"),
            "{subjects} do not exist.",
            format!("Correct or delete the {{count}} imports in {name}"),
        )
        .cite(file.quote(
            import.line,
            &written,
            format!("An import starts from its own file's folder, and {} is not there", code(&target)),
        ))
        .cite_all(removal.map(|removal| removal.commit.cite(format!("{} was removed", code(&target)))))
        .impact(if file.trigger() == Some(Trigger::Always) { 7 } else { 5 }, file.when_loaded())
        .effort(1, "One line.")
        .action(
            ActionType::AddDocs,
            format!("Correct or delete the import on line {}", import.line),
            "Point it at the file that holds those instructions now.",
        )
        .example_fix(from_root.map(|relative| format!("@{relative}")));
    Some(problem)
}

fn link_problem(facts: &Facts, link: &str) -> Option<Problem> {
    let Kind::Link(target) = &facts.files.get(link)?.kind else { return None };
    path::join(path::parent(link), target).filter(|target| !facts.files.is_ignored(target))?;
    if target.contains("skills") && facts.has_skill_installer() {
        return None;
    }
    let is_entry = !link.contains('/') && link.ends_with(".md");
    let trimmed = path::join(path::parent(link), target.trim()).filter(|meant| facts.files.exists(meant));
    let how = match trimmed {
        Some(_) => format!(
            "Its target ends in white space. Make it again with {}.",
            code(&format!("ln -sfn {} {link}", target.trim()))
        ),
        None => "A link's target starts from the link's own folder.".to_owned(),
    };
    let problem = INFO
        .problem("link", link, format!("{} is a symlink that leads nowhere", code(link)))
        .gather(
            path::parent(link),
            "{count} symlinks for agents lead nowhere",
            "{subjects} point to what does not exist.",
            "Point the links at what exists, or delete them",
        )
        .cite(Evidence::file(link, format!("It points to {}", code(target))).about(link))
        .impact(
            if is_entry { 7 } else { 4 },
            if is_entry { "It would load at the start of every session." } else { "What it stood for never loads." },
        )
        .effort(1, "One link.")
        .action(ActionType::ConfigureTools, format!("Point {} at what exists, or delete it", code(link)), how);
    Some(problem)
}
