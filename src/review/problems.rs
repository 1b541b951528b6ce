//! Turns the stored items that still hold into a scan's problems.

use apex_files::Files;
use apex_model::rule::RuleInfo;
use apex_model::scan::REVIEW;
use apex_model::{Analysis, Category, Evidence, EvidenceType, Problem, text};
use tracing::debug;

use super::quotes::{self, Place};
use crate::store::reviews::{Item, Quote};

/// It ends each description, so that no format can show a judgement as a proof.
const NOTICE: &str = "This is a model's judgement; apex has checked only that its quotes are at their places.";
/// A shorter text may be in a guide by chance.
const SHORTEST_ADDITION: usize = 30;

/// An item whose quotes are all still there.
pub struct Live<'a> {
    pub item: &'a Item,
    pub places: Vec<Place>,
}

impl Live<'_> {
    /// Two reviews name one problem differently, and open with the same lines.
    pub fn is_same_as(&self, other: &Self) -> bool {
        let is_shared = |place: &Place| other.places.iter().any(|theirs| theirs.overlaps(place));
        let (Some((first, rest)), Some(theirs)) = (self.places.split_first(), other.places.first()) else {
            return false;
        };
        self.item.key == other.item.key || first.overlaps(theirs) && rest.iter().any(is_shared)
    }
}

/// The files that items are checked against.
pub struct Tree<'a> {
    pub files: &'a Files,
    /// The text of each file in an agent's place, with single spaces.
    guides: Vec<String>,
}

impl<'a> Tree<'a> {
    pub fn of(files: &'a Files) -> Self {
        let guides = files.all().iter().filter(|file| apex_guides::is_in_a_place(&file.path));
        Self { files, guides: guides.filter_map(|file| Some(text::squeeze(&files.read(&file.path).ok()?))).collect() }
    }

    /// `None` if it has lapsed.
    pub fn live<'i>(&self, item: &'i Item) -> Option<Live<'i>> {
        let places = quotes::follow(&item.quotes, self.files).filter(|_| !self.has_written_down(item))?;
        Some(Live { item, places })
    }

    /// An item about what no guide says quotes only code, which stays. It is done when a guide has the text it asks for.
    pub fn has_written_down(&self, item: &Item) -> bool {
        let addition = text::squeeze(item.action.example_fix.as_deref().unwrap_or(""));
        item.subcategory.category() == Category::Knowledge
            && addition.len() >= SHORTEST_ADDITION
            && self.guides.iter().any(|guide| guide.contains(&addition))
    }
}

/// Takes the items of each reviewer. Of two reviewers' items about one problem, the first is kept.
pub fn that_still_hold(reviews: &[&[Item]], files: &Files) -> Analysis {
    let (mut analysis, mut kept, mut lapsed) = (Analysis::default(), Vec::<Live>::new(), 0);
    let tree = Tree::of(files);
    for items in reviews {
        let of_others = kept.len();
        for item in *items {
            let Some(live) = tree.live(item) else {
                debug!("{REVIEW}/{}: `{}` has lapsed", item.rule, item.key);
                lapsed += 1;
                continue;
            };
            if !kept[..of_others].iter().any(|other| other.is_same_as(&live)) {
                kept.push(live);
            }
        }
    }
    analysis.scope.measure("items_stored", reviews.iter().map(|items| items.len()).sum());
    analysis.scope.measure("items_lapsed", lapsed);
    analysis.problems = kept.iter().map(problem).collect();
    analysis
}

fn problem(Live { item, places }: &Live) -> Problem {
    let cite = |(quote, Place { path, lines }): (&Quote, &Place)| Evidence {
        snippet: Some(quote.snippet.clone()),
        ..Evidence::new(EvidenceType::CodeSnippet, format!("{path}:{lines}"), &quote.detail)
    };
    let info = RuleInfo { id: REVIEW, subcategory: item.subcategory, summary: "", why: NOTICE, example: "" };
    Problem {
        rule: format!("{REVIEW}/{}", item.rule),
        key: item.key.clone(),
        // Without the rule, since a later review may file the same problem under another.
        group: format!("{REVIEW}/{}", item.key),
        evidence: item.quotes.iter().zip(places).map(cite).collect(),
        impact: item.impact.clone(),
        effort: item.effort.clone(),
        confidence: item.confidence,
        action: item.action.clone(),
        ..info.problem("", "", &item.title).describe(item.description.trim())
    }
}
