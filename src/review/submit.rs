//! Checks an answer, and stores the items that pass. It prints nothing, so the MCP server can call it too.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use apex_files::{Files, Location};
use apex_model::scan::REVIEW;
use apex_model::{SCHEMA_VERSION, time};
use apex_workspace::Needs;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

use super::answer::{self, Answer, Faults};
use super::item::{self, MOST_STORED};
use super::problems::Tree;
use crate::scan;
use crate::settings::Settings;
use crate::store::reviews::{Item, Review, VERSION};
use crate::store::{self, Folder, team};

/// What `apex review submit --format json` prints.
#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct Outcome {
    pub schema_version: u32,
    pub kept: Vec<Kept>,
    pub refused: Vec<Refusal>,
    /// The keys of the stored items that were deleted, as the answer asked.
    pub withdrawn: Vec<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Kept {
    /// Its place in `insights`, from 1.
    pub item: usize,
    pub rule: String,
    /// That of the stored item which it replaces, if there is one.
    pub key: String,
    pub title: String,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Refusal {
    /// Its place in `insights`, from 1.
    pub item: usize,
    /// Empty if it has none.
    pub key: String,
    /// Each says what to mend.
    pub reasons: Vec<String>,
}

/// Adds the items of `answer` to the user's stored review. After an error, nothing that is stored has changed.
pub fn submit(location: Location, settings: &Settings, answer: &[u8]) -> Result<Outcome> {
    let (out, repository) = (settings.out_folder(&location), location.name());
    let workspace = scan::open(location, settings, Needs::default())?;
    let answer = answer::read(answer, &workspace.files)?;
    if answer.withdrawn.is_empty() && answer.items.iter().all(Result::is_err) {
        return Ok(apply(answer, &mut Vec::new(), &workspace.files));
    }

    let folder = Folder::open(&out, settings.out.is_none(), || ())?;
    let reviewer = settings.logs.contributor.clone();
    let file = item::file_of(&reviewer);
    let mut items = stored(&out.join(&file), &repository)?;
    let before = items.clone();
    let outcome = apply(answer, &mut items, &workspace.files);
    if items != before {
        let submitted_at = time::instant(Timestamp::now().as_second());
        let review = Review { schema_version: VERSION, reviewer, repository, submitted_at, items };
        folder.publish(&[(file, store::to_json(&review)?)], &[])?;
    }
    Ok(outcome)
}

fn stored(file: &Path, repository: &str) -> Result<Vec<Item>> {
    if file.symlink_metadata().is_err() {
        return Ok(Vec::new());
    }
    let read = store::read(file).and_then(|review: Review| {
        let vetted = team::is_about(&review.repository, repository).and_then(|()| item::vet_all(review));
        vetted.map_err(|fault| anyhow!("{} {fault}", file.display()))
    });
    Ok(read.context("your stored review was left as it is; move it away, or choose another folder with --out")?.items)
}

fn apply(answer: Answer, stored: &mut Vec<Item>, files: &Files) -> Outcome {
    let mut outcome = Outcome { schema_version: SCHEMA_VERSION, ..Outcome::default() };
    for key in &answer.withdrawn {
        // One that is gone already is no fault, so that the same answer can be sent again.
        outcome.withdrawn.extend(stored.extract_if(.., |item| item.key == *key).map(|item| item.key));
    }
    let sent_keys: Vec<String> = answer.items.iter().flatten().map(|item| item.key.clone()).collect();
    let (earlier, tree) = (stored.clone(), Tree::of(files));
    let (mut live, mut lapsed) = (Vec::new(), Vec::new());
    for item in earlier.iter().filter(|item| !sent_keys.contains(&item.key)) {
        match tree.live(item) {
            Some(item) => live.push(item),
            None => lapsed.push(&item.key),
        }
    }
    for (sent, number) in answer.items.into_iter().zip(1..) {
        let placed = sent.and_then(|mut item| {
            // Acceptances and baselines know a problem by the key that it first had.
            let twin = tree.live(&item).and_then(|new| live.iter().position(|old| old.is_same_as(&new)));
            if let Some(at) = twin {
                item.key.clone_from(&live.remove(at).item.key);
            }
            put(item, stored, &mut lapsed, number)
        });
        match placed {
            Ok(kept) => outcome.kept.push(kept),
            Err(Faults { key, reasons }) => outcome.refused.push(Refusal { item: number, key, reasons }),
        }
    }
    outcome
}

/// Lapsed items are kept while there is room, since they hold again on another branch.
fn put(item: Item, stored: &mut Vec<Item>, lapsed: &mut Vec<&String>, number: usize) -> Result<Kept, Faults> {
    let kept = Kept {
        item: number,
        rule: format!("{REVIEW}/{}", item.rule),
        key: item.key.clone(),
        title: item.title.clone(),
    };
    if let Some(old) = stored.iter_mut().find(|old| old.key == item.key) {
        *old = item;
        return Ok(kept);
    }
    if stored.len() >= MOST_STORED {
        let reasons = vec![format!("{MOST_STORED} items are stored already, the limit; withdraw some first")];
        let dropped = lapsed.pop().ok_or(Faults { key: kept.key.clone(), reasons })?;
        stored.retain(|old| old.key != *dropped);
    }
    stored.push(item);
    Ok(kept)
}
