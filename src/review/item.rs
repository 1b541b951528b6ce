//! The limits on a review's items, which hold for an answer and for a stored file alike.

use anyhow::{Result, anyhow, ensure};
use apex_model::{Confidence, Score, redact, regex, text};

use super::quotes::LONGEST_QUOTE;
use crate::store::reviews::{FOLDER, Item, Review};
use crate::store::team;

/// A claim and what contradicts it, or two instances of a pattern.
pub const FEWEST_QUOTES: usize = 2;
pub const MOST_QUOTES: usize = 12;
/// For one reviewer. Every scan checks them all.
pub const MOST_STORED: usize = 300;
/// A critical finding decides the verdict alone, and a judgement must not.
const HIGHEST_IMPACT: u8 = 8;
/// In characters.
const LONGEST_NAME: usize = 200;
const LONGEST_TEXT: usize = 1500;
const LONGEST_EXAMPLE: usize = 3000;

pub fn file_of(reviewer: &str) -> String {
    format!("{FOLDER}/{}.json", team::file_name(reviewer))
}

/// The item redacted and with its scores capped, or all that is wrong with its texts.
pub fn vet(item: Item) -> Result<Item, Vec<String>> {
    let mut item = redact::all(item).map_err(|_| vec!["it could not be redacted".to_owned()])?;
    for title in [&mut item.title, &mut item.action.title] {
        *title = text::squeeze(title).trim_end_matches('.').to_owned();
    }
    item.confidence = item.confidence.min(Confidence::Medium);
    item.impact.score = item.impact.score.min(Score::new(HIGHEST_IMPACT));
    item.action.example_fix.take_if(|example| example.trim().is_empty());

    let mut texts = vec![
        ("rule", &item.rule, LONGEST_NAME),
        ("key", &item.key, LONGEST_NAME),
        ("title", &item.title, LONGEST_NAME),
        ("description", &item.description, LONGEST_TEXT),
        ("impact.reasoning", &item.impact.reasoning, LONGEST_TEXT),
        ("effort.reasoning", &item.effort.reasoning, LONGEST_TEXT),
        ("action.title", &item.action.title, LONGEST_NAME),
        ("action.description", &item.action.description, LONGEST_TEXT),
    ];
    texts.extend(item.action.example_fix.iter().map(|example| ("action.example_fix", example, LONGEST_EXAMPLE)));
    for quote in &item.quotes {
        // Redaction can make a snippet longer.
        texts.extend([("detail", &quote.detail, LONGEST_TEXT), ("snippet", &quote.snippet, 2 * LONGEST_QUOTE)]);
    }
    let mut faults = Vec::new();
    for (field, text, most) in texts {
        if text.trim().is_empty() {
            faults.push(format!("`{field}` is empty"));
        } else if text.chars().count() > most {
            faults.push(format!("`{field}` has over {most} characters; shorten it"));
        }
    }
    if !regex!(r"^[a-z0-9]+(-[a-z0-9]+)*$").is_match(&item.rule) {
        faults.push("`rule` must be lower-case words with dashes, such as `outdated-recipe`".to_owned());
    }
    if !regex!(r"^[^:\s\p{C}]+:\P{C}+$").is_match(&item.key) {
        faults.push("`key` must be `kind:subject` on one line, such as `review:route-recipe`".to_owned());
    }
    if faults.is_empty() { Ok(item) } else { Err(faults) }
}

/// The error ends a sentence about the review's file.
pub fn vet_all(mut review: Review) -> Result<Review> {
    ensure!(!team::file_name(&review.reviewer).is_empty(), "names no reviewer");
    ensure!(review.items.len() <= MOST_STORED, "has over {MOST_STORED} items, the limit");
    let vetted = |item: Item| {
        let is_backed = (FEWEST_QUOTES..=MOST_QUOTES).contains(&item.quotes.len());
        ensure!(is_backed, "has an item without {FEWEST_QUOTES} to {MOST_QUOTES} quotes");
        vet(item).map_err(|faults| anyhow!("has an item in which {}", faults[0]))
    };
    review.items = review.items.into_iter().map(vetted).collect::<Result<_>>()?;
    Ok(review)
}
