//! Claims that a module of the repository's can be imported, by an alias such as `@/` or by its dotted name.

use apex_guides::references::Guide;
use apex_guides::references::mentions::is_placeholder;
use apex_model::words::code;
use apex_model::{path, regex, time};

use super::checked::{Checked, Outcome, Said, matches};
use super::paths::DeadPath;
use crate::model::Model;

/// What an import leaves off a path.
const SCRIPT_ENDINGS: [&str; 8] = ["", ".ts", ".tsx", ".js", ".jsx", ".vue", ".svelte", ".d.ts"];
const PYTHON_ENDINGS: [&str; 3] = ["", ".py", ".pyi"];
/// Files with a shorter name have it by chance.
const SHORTEST_NAME: usize = 10;

pub fn check<'a>(model: &'a Model<'a>) -> Vec<Checked<'a, DeadPath<'a>>> {
    let module = regex!(r#"(?m)['"`]((?:@|\$lib)/[\w/.-]+)['"`]|^\s*from (\w+(?:\.\w+)+) import "#);
    let in_guide = |guide: &'a Guide<'a>| {
        matches(guide, module, |_| true).into_iter().filter_map(move |(place, found)| {
            let said = Said::new(guide, place, found.get(1).or(found.get(2))?.as_str());
            Some(said.is(outcome(model, &said)?))
        })
    };
    model.own_guides().flat_map(in_guide).collect()
}

/// `None` for another project's module.
fn outcome<'a>(model: &Model<'a>, said: &Said) -> Option<Outcome<DeadPath<'a>>> {
    let files = model.files;
    let (tail, endings) = match said.written.split_once('/') {
        Some((_, tail)) => (tail.trim_end_matches('/').trim_end_matches(".js").to_owned(), &SCRIPT_ENDINGS[..]),
        None => (said.written.replace('.', "/"), &PYTHON_ENDINGS[..]),
    };
    let spellings = |tail: &str| endings.iter().map(|ending| format!("{tail}{ending}")).collect::<Vec<_>>();
    if let Some(found) =
        spellings(&tail).iter().find_map(|file| files.ending_with(file).find(|found| files.is_present(found)))
    {
        return Some(Outcome::True(format!("{} exists", code(found))));
    }
    let top = tail.split('/').next()?;
    files
        .named(top)
        .iter()
        .find(|folder| said.written.contains('/') || files.exists(&path::child(folder, "__init__.py")))?;
    if is_placeholder(&tail) || !tail.contains('/') || !said.place.is_statement() || said.place.is_to_be_made() {
        return Some(Outcome::NO_STATEMENT);
    }
    // Samples make modules up, so one is dead only if it was here when the guide named it, or is here under another path.
    let removal = model.history.and_then(|history| {
        let gone = spellings(&tail).into_iter().flat_map(|file| history.removed_ending_with(&file));
        gone.filter_map(|file| history.removal(file))
            .find(|removal| said.guide.versions.said_before(&said.written, removal.position))
    });
    let dead = DeadPath { missing: tail.clone(), actual: None, commit: None, was_real: false, mention: None };
    if let Some(removal) = removal.filter(|removal| !files.is_ignored(&removal.path)) {
        let reason = format!(
            "{} has been gone since {} on {}",
            code(&removal.path),
            removal.commit.short_id(),
            time::date(removal.commit.time)
        );
        return Some(Outcome::False(
            reason,
            DeadPath { missing: removal.path, commit: Some(removal.commit), was_real: true, ..dead },
        ));
    }
    let by_case = spellings(&path::child(path::parent(&tail), &path::name(&tail).to_lowercase()));
    let by_name = spellings(path::name(&tail))
        .into_iter()
        .filter(|name| name.contains('.') && path::stem(name).len() >= SHORTEST_NAME);
    let alike: Vec<String> = by_case
        .into_iter()
        .chain(by_name)
        .flat_map(|file| files.ending_with(&file).map(str::to_owned).collect::<Vec<_>>())
        .collect();
    Some(match &alike[..] {
        [actual] if said.guide.is_eager() && !said.place.is_example() => Outcome::False(
            format!("There is no such module, and {} has its name", code(actual)),
            DeadPath { actual: Some(actual.clone()), ..dead },
        ),
        _ => Outcome::Unknown("it is not there, but a sample may make it up"),
    })
}
