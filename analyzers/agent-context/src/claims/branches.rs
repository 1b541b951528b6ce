//! Claims about the branch that work starts from and goes back to.

use apex_files::formats::strings;
use apex_guides::references::Guide;
use apex_guides::references::mentions::Place;
use apex_model::words::code;
use apex_model::{Evidence, EvidenceType, regex, text};

use super::checked::{Checked, Contradiction, Outcome, Said, matches};
use crate::model::Model;

/// The words that make a branch the base of all work. The first group that takes part is its name.
fn states_base() -> &'static apex_model::Regex {
    regex!(
        r"(?i)\b(?:target(?:s|ing)?|(?:PRs?|pull requests?)(?: \w+){0,4}? (?:to|against|into)|(?:branch(?:es)?|based) (?:off(?: of)?|from|on))(?: the)? [*`']*(main|master|develop|development|dev|next|canary|staging|trunk)\b[^/-]"
    )
}

pub fn check<'a>(model: &'a Model<'a>) -> Vec<Checked<'a, Contradiction>> {
    let in_command = regex!(
        r"\bgit (?:checkout|switch|(?:pull|rebase|merge|fetch)(?: --?[\w-]+)* origin|(?:checkout -b|switch -c) \S+) (?:origin/)?(main|master|develop|dev)(?:\s|`|$)|\b(?:origin/)?(main|master|develop|dev)\.\.\.?HEAD|(?:--base[ =]|git (?:rebase|diff|merge) (?:origin/)?)(main|master|develop|dev)(?:\s|`|$)"
    );
    let base = base(model);
    let mut found = Vec::new();
    for guide in model.guides.iter().filter(|guide| !guide.is_linked_doc()) {
        for (place, claim) in
            [in_command, states_base()].into_iter().flat_map(|pattern| matches(guide, pattern, |_| true))
        {
            let Some(branch) = claim.iter().skip(1).flatten().next().map(|name| name.as_str()) else { continue };
            found.push(Said::new(guide, place, branch).is(outcome(
                guide,
                &place,
                &branch.to_lowercase(),
                base.as_ref(),
            )));
        }
    }
    found
}

fn outcome(guide: &Guide, place: &Place, branch: &str, base: Option<&(String, Evidence)>) -> Outcome<Contradiction> {
    let Some((base, evidence)) = base else { return Outcome::Unknown("nothing says which branch work starts from") };
    let is_release = regex!(r"releas|hotfix|deploy|publish|backport|production|\btag");
    // A guide that names both branches tells them apart.
    let knows_base = [
        format!("`{base}`"),
        format!("origin/{base}"),
        format!("origin {base}"),
        format!("{base} branch"),
        format!("checkout {base}"),
    ];
    if branch == base {
        Outcome::True(format!("{} ({})", evidence.detail, evidence.location))
    } else if is_release.is_match(&guide.file.path.to_lowercase())
        || is_release.is_match(&place.context())
        || knows_base.iter().any(|words| guide.file.text().contains(words))
        // CI's triggers show only which of the two usual names the main branch has.
        || evidence.kind == EvidenceType::ConfigFile && !matches!((branch, base.as_str()), ("main", "master") | ("master", "main"))
    {
        Outcome::Unknown("another branch may be right for this task")
    } else if !place.is_statement() {
        Outcome::NO_STATEMENT
    } else {
        Outcome::contradicted("base branch", (branch, base), evidence.clone())
    }
}

/// As the contributor docs or the main guide say, or else the only branch for which CI checks pull requests.
fn base(model: &Model) -> Option<(String, Evidence)> {
    let docs = ["CONTRIBUTING.md", ".github/CONTRIBUTING.md", "docs/CONTRIBUTING.md"]
        .into_iter()
        .chain(model.context.main_guide().map(|guide| guide.path.as_str()));
    let mut triggers = Vec::new();
    for workflow in &model.commands.workflows {
        let events = ["pull_request", "push"].map(|event| &workflow.data["on"][event]["branches"]);
        triggers.extend(events.into_iter().flat_map(|list| strings(list).map(move |name| (name, workflow, list))));
    }
    // A doc may be the one that is out of date.
    let is_real =
        |branch: &str| triggers.is_empty() || triggers.iter().any(|(name, ..)| *name == branch || name.contains('*'));
    let stated = docs.filter_map(|file| Some((file, model.files.text(file)?))).find_map(|(file, content)| {
        let is_advice = |name: &regex::Match| {
            !regex!(r"(?i)\b(not|never|don't|releas\w+|hotfix)\b")
                .is_match(content[..name.start()].rsplit('\n').next().unwrap_or(""))
        };
        let named: Vec<_> =
            states_base().captures_iter(&content).filter_map(|found| found.get(1)).filter(is_advice).collect();
        let first = named
            .first()
            .filter(|first| is_real(first.as_str()) && named.iter().all(|other| other.as_str() == first.as_str()))?;
        let detail = format!("Work starts from {}", code(first.as_str()));
        Some((
            first.as_str().to_owned(),
            Evidence::line(file, &content, text::line_at(&content, first.start()), detail),
        ))
    });
    stated.or_else(|| {
        let mut usual = triggers
            .iter()
            .filter(|(name, ..)| regex!(r"^(main|master|develop|dev|next|canary|trunk|\*+)$").is_match(name));
        let (name, workflow, list) = usual.next()?;
        let detail = format!("CI runs for {}, and for no other main branch", code(name));
        (!name.contains('*') && usual.all(|(other, ..)| other == name))
            .then(|| ((*name).to_owned(), Evidence::setting(&workflow.file, workflow.data.line(list), detail)))
    })
}
