//! The paths in a guide that are provably wrong.

use apex_model::path;
use tracing::debug;

use super::checker::Checker;
use super::guide::Guide;
use super::mentions::{Form, PathMention};
use super::resolve::{self, Proof};

impl<'a> Checker<'a> {
    pub fn dead_paths<'g>(&self, guide: &'g Guide) -> Vec<(&'g PathMention<'g>, Proof<'a>)> {
        let mut dead: Vec<(&PathMention, Proof)> = Vec::new();
        for (mention, _) in guide.paths.iter().filter(|(_, found)| found.is_none()) {
            // In a diagram, a dead folder speaks for the entries below it.
            if !dead.last().is_some_and(|(above, _)| mention.is_drawn_below(above)) {
                dead.extend(prove(self, guide, mention).map(|proof| (mention, proof)));
            }
        }
        dead
    }
}

fn prove<'a>(checker: &Checker<'a>, guide: &Guide, mention: &PathMention) -> Option<Proof<'a>> {
    let place = &mention.place;
    let removal = checker.history.and_then(|history| resolve::removal(guide.file, mention, checker.files, history));
    let proof = removal.or_else(|| resolve::near_miss(guide.file, mention, checker.files))?;
    let (missing, is_convincing) = match &proof {
        Proof::Removed { removal, is_exact } => {
            let was_true = guide
                .versions
                .said_before(mention.written.trim_start_matches("./").trim_end_matches('/'), removal.position);
            let is_specific = *is_exact && (mention.path.contains('/') || mention.form == Form::Link);
            // Files may be made in a folder only while it exists.
            let is_made = place.is_to_be_made() && !(removal.is_folder && was_true);
            // Skills are often written for any project, so a bare name in one need not mean this repository's file.
            let is_own = guide.is_eager() || is_specific || *is_exact && !path::parent(&removal.path).is_empty();
            let is_plain = is_specific && !place.is_example() && (guide.is_eager() || mention.form == Form::Link);
            (&removal.path, is_own && !is_made && (was_true || is_plain))
        }
        Proof::NearMiss { missing, actual } => {
            let names_both = place.document.source(place.block).contains(path::name(actual))
                && path::name(actual) != path::name(missing);
            let is_plain = !place.is_to_be_made()
                && !place.is_example()
                && (mention.form != Form::Word || mention.path.contains('/'));
            (missing, is_plain && !names_both && (guide.is_eager() || mention.form == Form::Link))
        }
    };
    let doubts = [
        (!is_convincing, "it may be an example, or not mean this repository"),
        (checker.files.is_ignored(missing), "git ignores it, so it may be made later"),
        (place.is_negated(), "the guide says not to use it"),
        (place.is_elsewhere(), "the passage is about another place"),
    ];
    match doubts.iter().find(|(holds, _)| *holds) {
        Some((_, doubt)) => {
            debug!("{}:{}: `{missing}` does not exist, but {doubt}", guide.file.path, place.line());
            None
        }
        None => Some(proof),
    }
}
