//! One claim, before and after it is checked.

use apex_guides::markdown::{Block, BlockKind};
use apex_guides::references::Guide;
use apex_guides::references::mentions::Place;
use apex_model::claim::{Claim, ClaimKind, Verdict};
use apex_model::{Evidence, Regex, redact};

/// What a guide says, and where.
#[derive(Clone)]
pub struct Said<'a, T = ()> {
    pub guide: &'a Guide<'a>,
    pub place: Place<'a>,
    pub written: String,
    /// What the code must be searched for to check it.
    pub words: Vec<String>,
    pub detail: T,
}

pub struct Checked<'a, P> {
    pub guide: &'a Guide<'a>,
    pub place: Place<'a>,
    pub written: String,
    pub outcome: Outcome<P>,
}

/// Each has its reason, and a false one its proof too.
pub enum Outcome<P> {
    True(String),
    False(String, P),
    Unknown(&'static str),
}

/// The proof that a value is another than the guide says.
pub struct Contradiction {
    /// What the value is of, such as `Node` or `max_steps`.
    pub topic: String,
    pub stated: String,
    pub actual: String,
    pub evidence: Evidence,
}

impl<P> Outcome<P> {
    pub const NO_STATEMENT: Self = Self::Unknown("the guide does not say that it is so here and now");
}

impl Outcome<Contradiction> {
    pub fn contradicted(topic: &str, (stated, actual): (&str, &str), evidence: Evidence) -> Self {
        let reason = format!("{} ({})", evidence.detail, evidence.location);
        Self::False(
            reason,
            Contradiction { topic: topic.to_owned(), stated: stated.to_owned(), actual: actual.to_owned(), evidence },
        )
    }
}

impl<'a> Said<'a> {
    pub fn new(guide: &'a Guide<'a>, place: Place<'a>, written: &str) -> Self {
        Self { guide, place, written: written.to_owned(), words: vec![written.to_owned()], detail: () }
    }

    pub fn with<T>(self, detail: T) -> Said<'a, T> {
        Said { guide: self.guide, place: self.place, written: self.written, words: self.words, detail }
    }
}

impl<'a, T> Said<'a, T> {
    pub fn is<P>(&self, outcome: Outcome<P>) -> Checked<'a, P> {
        Checked { guide: self.guide, place: self.place, written: self.written.clone(), outcome }
    }
}

impl<'a, P> Checked<'a, P> {
    pub fn line(&self) -> usize {
        self.place.line()
    }

    pub fn quote(&self, detail: impl Into<String>) -> Evidence {
        self.guide.file.quote(self.line(), &self.written, detail)
    }

    pub fn proof(&self) -> Option<&P> {
        if let Outcome::False(_, proof) = &self.outcome { Some(proof) } else { None }
    }

    pub fn reason(&self) -> &str {
        match &self.outcome {
            Outcome::True(reason) | Outcome::False(reason, _) => reason,
            Outcome::Unknown(reason) => reason,
        }
    }

    pub fn listed(&self, kind: ClaimKind) -> Claim {
        let verdict = match self.outcome {
            Outcome::True(_) => Verdict::True,
            Outcome::False(..) => Verdict::False,
            Outcome::Unknown(_) => Verdict::NotCheckable,
        };
        let (file, subject, reason) =
            (self.guide.file.path.clone(), redact::snippet(&self.written), self.reason().to_owned());
        Claim { file, line: self.line(), kind, subject, verdict, reason, folder: None, purpose: None }
    }
}

/// The false claims, with their proofs.
pub fn refuted<'c, 'a, P>(claims: &'c [Checked<'a, P>]) -> impl Iterator<Item = (&'c Checked<'a, P>, &'c P)> {
    claims.iter().filter_map(|claim| Some((claim, claim.proof()?)))
}

/// Each match of `pattern` in the blocks of a guide, with the place of its first group that took part.
pub fn matches<'a>(
    guide: &'a Guide,
    pattern: &Regex,
    is_read: fn(&Block) -> bool,
) -> Vec<(Place<'a>, regex::Captures<'a>)> {
    let document = &guide.file.document;
    let in_block = |block: &'a Block| {
        pattern.captures_iter(document.source(block)).map(move |found| {
            let start = found.iter().skip(1).flatten().next().unwrap_or(found.get_match()).start();
            (Place { document, block, offset: block.range.start + start }, found)
        })
    };
    document.blocks_matching(pattern).filter(|block| is_read(block)).flat_map(in_block).collect()
}

pub fn is_prose(block: &Block) -> bool {
    !matches!(block.kind, BlockKind::Code(_))
}

/// Every place in a guide that has `word`.
pub fn places_of<'a>(guide: &'a Guide, word: &str) -> Vec<Place<'a>> {
    let document = &guide.file.document;
    apex_model::text::find_word(&document.text, word).filter_map(|at| Place::at(document, at)).collect()
}
