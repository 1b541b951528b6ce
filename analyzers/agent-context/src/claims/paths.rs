//! Claims that a file or folder exists.

use std::collections::{BTreeMap, BTreeSet};

use apex_guides::references::Guide;
use apex_guides::references::mentions::{Form, PathMention};
use apex_guides::references::resolve::{self, Proof};
use apex_history::Commit;
use apex_model::words::code;
use apex_model::{path, regex, time};
use rayon::prelude::*;

use super::checked::{Checked, Outcome, Said, places_of};
use crate::model::Model;
use crate::search::Index;
use crate::searcher::Searcher;

#[derive(Clone)]
pub struct DeadPath<'a> {
    pub missing: String,
    /// Where it is now.
    pub actual: Option<String>,
    /// The commit that took it away.
    pub commit: Option<&'a Commit>,
    /// Whether it was ever there.
    pub was_real: bool,
    /// How the guide names it. A place that only repeats a path that is dead elsewhere has none.
    pub mention: Option<&'a PathMention<'a>>,
}

type Read<'a> = Said<'a, (&'a PathMention<'a>, Option<&'a str>, Option<Proof<'a>>)>;

pub fn read<'a>(model: &'a Model<'a>) -> Vec<Read<'a>> {
    let in_guide = |guide: &'a Guide<'a>| {
        let mut dead = model.checker().dead_paths(guide).into_iter().peekable();
        guide.paths.iter().map(move |(mention, found)| {
            let proof = dead.next_if(|(own, _)| std::ptr::eq(*own, mention)).map(|(_, proof)| proof);
            // A program that names the path may make it, here or in its users' projects.
            let words = match &proof {
                Some(Proof::Absent { missing, .. })
                    if !matches!(mention.form, Form::Argument { is_test: true, .. }) =>
                {
                    vec![name_in_code(missing).to_owned()]
                }
                Some(Proof::Removed { removal, .. }) if removal.is_folder && !guide.is_eager() => {
                    vec![format!("\"{}\"", removal.path), format!("'{}'", removal.path)]
                }
                _ => Vec::new(),
            };
            Said { words, ..Said::new(guide, mention.place, &mention.written) }.with((mention, found.as_deref(), proof))
        })
    };
    model.guides.par_iter().flat_map_iter(in_guide).collect()
}

fn name_in_code(missing: &str) -> &str {
    let last_two = path::below(missing, path::parent(path::parent(missing))).unwrap_or(missing);
    if path::extension(missing).is_empty() || apex_files::is_code(missing) { last_two } else { path::name(missing) }
}

pub fn check<'a>(model: &'a Model<'a>, index: &Index, read: Vec<Read<'a>>) -> Vec<Checked<'a, DeadPath<'a>>> {
    let judge = |said: &Read<'a>| {
        let outcome = match &said.detail {
            (mention, Some(folder), _) if let Some((reason, dead)) = other_ending(model, mention, folder) => {
                Outcome::False(reason, dead)
            }
            (mention, Some(found), _)
                if let Some((reason, dead)) = listed_in_wrong_folder(model, said.guide, mention, found) =>
            {
                Outcome::False(reason, dead)
            }
            (_, Some(found), _) => Outcome::True(format!("{} exists", code(found))),
            _ if said.words.iter().any(|word| index.has(word)) => {
                Outcome::Unknown("the code names it, and may make it")
            }
            (mention, _, Some(proof)) => refute(model, said.guide, mention, proof),
            (mention, ..) => match resolve::namesakes(mention, model.files).next() {
                Some(found) if let Some((reason, dead)) = listed_in_wrong_folder(model, said.guide, mention, found) => {
                    Outcome::False(reason, dead)
                }
                Some(found) => Outcome::True(format!("{} exists", code(found))),
                // Such a word is as likely to be a name in code, or a product's.
                None if !mention.written.contains('/') && mention.form != Form::Link => return None,
                None => Outcome::Unknown("it is not there, but may be an example or be made later"),
            },
        };
        Some(said.is(outcome))
    };
    let mut claims: Vec<_> = read.par_iter().filter_map(judge).collect();
    add_other_places(model, &mut claims);
    claims
}

/// An item of a list below a folder's item, which lies elsewhere while the other items lie there.
fn listed_in_wrong_folder<'a>(
    model: &Model,
    guide: &Guide,
    mention: &'a PathMention<'a>,
    found: &str,
) -> Option<(String, DeadPath<'a>)> {
    let opens_item =
        |other: &PathMention| other.form == Form::Code && other.place.block.range.start == other.place.offset;
    let home = |other: &'_ PathMention, found: &Option<String>| {
        found.clone().or_else(|| resolve::namesakes(other, model.files).next().map(str::to_owned))
    };
    let lead = mention
        .place
        .document
        .lead_ins(mention.place.block)
        .next()
        .filter(|_| opens_item(mention) && guide.is_eager())?;
    let (head, resolved) =
        guide.paths.iter().find(|(other, _)| std::ptr::eq(other.place.block, lead) && opens_item(other))?;
    let folder =
        home(head, resolved).filter(|folder| model.files.is_folder(folder) && !path::is_within(found, folder))?;
    let items: Vec<_> = guide
        .paths
        .iter()
        .filter(|(other, _)| other.place.block.parent == mention.place.block.parent && opens_item(other))
        .collect();
    let inside = items.iter().filter(|(other, _)| model.files.exists(&path::child(&folder, &other.path))).count();
    let missing = path::child(&folder, &mention.path);
    let is_sure = inside > 1
        && inside + 1 == items.len()
        && !model.files.exists(&missing)
        && resolve::namesakes(mention, model.files).count() == 1;
    let reason = format!("{} does not exist, and {} does", code(&missing), code(found));
    is_sure.then(|| {
        (reason, DeadPath { missing, actual: Some(found.to_owned()), commit: None, was_real: false, mention: None })
    })
}

/// A glob that matches nothing, and would match several files with a kindred language's ending.
fn other_ending<'a>(model: &Model, mention: &'a PathMention<'a>, folder: &str) -> Option<(String, DeadPath<'a>)> {
    let pattern = mention.written.split_once(&mention.path).filter(|(_, rest)| mention.is_cut && rest.contains('*'))?.1;
    let (start, ending) = pattern.rsplit_once('.')?;
    let kindred = [["ts", "js"], ["tsx", "jsx"], ["kt", "java"], ["yml", "yaml"]]
        .into_iter()
        .find(|pair| pair.contains(&ending))?;
    let matching = |ending: &str| {
        let glob = path::glob(&format!("{folder}{start}.{ending}"));
        model
            .files
            .under(folder)
            .iter()
            .filter(|file| glob.as_ref().is_some_and(|glob| glob.is_match(&file.path)))
            .count()
    };
    let other = kindred
        .into_iter()
        .find(|other| matching(ending) == 0 && matching(other) > 1 && mention.place.is_statement())?;
    let (missing, actual) = (format!("{folder}{pattern}"), format!("{folder}{start}.{other}"));
    let reason = format!("No file matches {}, and {} match {}", code(&missing), matching(other), code(&actual));
    Some((reason, DeadPath { missing, actual: Some(actual), commit: None, was_real: false, mention: None }))
}

fn refute<'a>(model: &Model, guide: &Guide, mention: &'a PathMention<'a>, proof: &Proof<'a>) -> Outcome<DeadPath<'a>> {
    let (missing, named) = (proof.missing().to_owned(), code(proof.missing()));
    let dead = DeadPath { missing, actual: None, commit: None, was_real: false, mention: Some(mention) };
    let verb = |actual: &Option<String>| if actual.is_some() { "moved" } else { "removed" };
    match proof {
        Proof::Removed { removal, .. } => {
            let actual = model.history.and_then(|history| resolve::successor(removal, history, model.files));
            let (commit, since) = (removal.commit, guide.versions.edits_since(removal.position));
            let was_renamed = model.history.is_some_and(|history| !history.renames(commit, &removal.path).is_empty());
            let verb = if actual.is_none() && was_renamed { "moved away" } else { verb(&actual) };
            let reason = format!("{named} was {verb} in {} on {}{since}", commit.short_id(), time::date(commit.time));
            Outcome::False(reason, DeadPath { actual, commit: Some(commit), was_real: true, ..dead })
        }
        Proof::Uncommitted { actual, .. } => {
            let reason = format!("{named} has been {} {}", verb(actual), model.files.since_commit().when());
            Outcome::False(reason, DeadPath { actual: actual.clone(), was_real: true, ..dead })
        }
        Proof::NearMiss { actual, .. } => Outcome::False(
            format!("{named} does not exist, and {} does", code(actual)),
            DeadPath { actual: Some(actual.clone()), ..dead },
        ),
        Proof::Absent { missing, folder } => {
            let (inside, name) =
                (if folder.is_empty() { "The root".to_owned() } else { code(folder) }, path::below(missing, folder));
            Outcome::False(format!("{inside} holds no {}", code(name.unwrap_or(missing))), dead)
        }
    }
}

/// A path that is proven dead is dead wherever a guide has it, in whatever form.
fn add_other_places<'a>(model: &'a Model<'a>, claims: &mut Vec<Checked<'a, DeadPath<'a>>>) {
    let mut dead: BTreeMap<String, (String, DeadPath)> = BTreeMap::new();
    let mut settled = BTreeSet::new();
    for claim in claims.iter() {
        let Some(proof) = claim.proof() else { continue };
        settled.insert((&claim.guide.file.path, claim.line(), proof.missing.clone()));
        let spellings = proof
            .mention
            .map(|mention| mention.path.as_str())
            .into_iter()
            .chain([&*proof.missing, path::name(&proof.missing)]);
        let is_distinctive = |spelling: &&str| {
            (spelling.contains('/') || apex_files::is_code(spelling) && proof.was_real)
                && model.files.ending_with(spelling).all(|found| !model.files.is_present(found))
        };
        let reason = claim.reason().split(';').next().unwrap_or("");
        dead.extend(
            spellings.filter(is_distinctive).map(|spelling| {
                (spelling.to_owned(), (reason.to_owned(), DeadPath { mention: None, ..proof.clone() }))
            }),
        );
    }
    // The longest spelling of a path comes first.
    let mut spellings: Vec<&str> = dead.keys().map(String::as_str).collect();
    spellings.sort_by_key(|spelling| std::cmp::Reverse(spelling.len()));
    let Some(searcher) = Searcher::new(&spellings) else { return };
    for guide in &model.guides {
        let held = searcher.find(guide.file.text()).into_iter().map(|number| spellings[number]);
        for spelling in held.filter(|spelling| guide.is_about_here || spelling.contains('/')) {
            let (reason, proof) = &dead[spelling];
            for place in places_of(guide, spelling) {
                let (before, after) =
                    (&guide.file.text()[..place.offset], &guide.file.text()[place.offset + spelling.len()..]);
                let is_in_message = place.sentence().contains("e.g") && !before.ends_with('`');
                let is_part_of_another = is_in_message
                    || before.ends_with(['-', '@'])
                    || before.ends_with(['/', '.']) && !before.ends_with("./")
                    || regex!(r"^([.-]\w|/\w)").is_match(after);
                let is_claim = !is_part_of_another
                    && place.is_statement()
                    && !place.is_pattern()
                    && !place.is_to_be_made()
                    && !place.is_in_account_of_past();
                if is_claim && settled.insert((&guide.file.path, place.line(), proof.missing.clone())) {
                    claims.retain(|old| {
                        !(std::ptr::eq(old.guide, guide)
                            && old.line() == place.line()
                            && old.written.contains(spelling)
                            && old.proof().is_none())
                    });
                    claims.push(Said::new(guide, place, spelling).is(Outcome::False(reason.clone(), proof.clone())));
                }
            }
        }
    }
}
