//! The paths in a guide that are provably wrong.

use apex_model::{path, regex};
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
    let (file, files) = (guide.file, checker.files);
    let proof = resolve::uncommitted(file, mention, files)
        .or_else(|| resolve::removal(file, mention, files, checker.history?))
        .or_else(|| resolve::near_miss(file, mention, files))
        .or_else(|| resolve::absent(file, mention, files).filter(|proof| is_meant_literally(guide, mention, proof)))?;
    let (missing, is_convincing) = match &proof {
        Proof::Removed { removal, is_exact } => {
            let was_true = guide
                .versions
                .said_before(mention.written.trim_start_matches("./").trim_end_matches('/'), removal.position);
            let is_specific = *is_exact && (mention.path.contains('/') || mention.form == Form::Link);
            // Files may be made in a folder only while it exists.
            let is_made =
                place.is_to_be_made() && !(removal.is_folder && was_true && (guide.is_eager() || !mention.is_cut));
            // Skills are often written for any project, so a bare name in one need not mean this repository's file.
            let is_own = guide.is_about_here || is_specific || *is_exact && !path::parent(&removal.path).is_empty();
            let is_plain = is_specific && !place.is_example() && (guide.is_about_here || mention.form == Form::Link);
            (&removal.path, is_own && !is_made && (was_true || is_plain))
        }
        Proof::NearMiss { missing, actual } => {
            let names_both = place.document.source(place.block).contains(path::name(actual))
                && path::name(actual) != path::name(missing);
            let is_plain = !place.is_to_be_made()
                && !place.is_example()
                && (mention.form != Form::Word || mention.path.contains('/'));
            (missing, is_plain && !names_both && (guide.is_about_here || mention.form == Form::Link))
        }
        Proof::Uncommitted { missing, .. } | Proof::Absent { missing, .. } => (missing, true),
    };
    let is_made_by_tools = regex!(
        r"(^|/)(\.next|dist|node_modules|\.?venv|coverage|target|__pycache__|\.env(\.local)?)$|\.(pipe|sock|pid|log|db|sqlite3?)$"
    );
    let doubts = [
        (!is_convincing, "it may be an example, or not mean this repository"),
        (is_naming_pattern(mention), "it only shows how such files are named"),
        (
            is_made_by_tools.is_match(missing) || !guide.is_eager() && apex_files::is_lockfile(missing),
            "a tool or a person makes it",
        ),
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

fn is_naming_pattern(mention: &PathMention) -> bool {
    let is_numbered = regex!(r"[_-]0*[0-9]\.\w+$").is_match(&mention.path);
    is_numbered || mention.place.is_pattern() && !mention.path.contains('/')
}

/// With no commit to show that a path was ever real, nothing may suggest that it is made up.
fn is_meant_literally(guide: &Guide, mention: &PathMention, proof: &Proof) -> bool {
    let (place, full) = (&mention.place, mention.full());
    let is_stand_in = regex!(
        r"(?i)example|sample|specific|template|(^|[/_.-])(new|name|feature|module|component|file|filename|package|resource|entity|thing|x|a|b|n|old|other|another|topic|slug)([/_.-]|$)|[0-9]{3}|[a-z](?-i:Name)([/.]|$)|(^|/)(script|action|test|task|path|dir|folder)(\.\w+)?$"
    );
    let is_for_later = regex!(
        r"\b(add(ing)?|creat\w+|new|writ\w+|output|sav\w+|generat\w+|example|e\.g|sample|template|scaffold\w*|should|recommended|target|proposed)\b"
    );
    let is_for_output = regex!(
        r"(?i)(^|/)(plans?|specs?|reports?|out(puts?)?|logs?|te?mp|results?|artifacts?|drafts?|notes|research|reviews?|tasks|data|cache)(/|$)"
    );
    let is_folder = mention.written.ends_with('/') || mention.written.ends_with("/...");
    let heads_sample = regex!(r"`:\s*$|^In `[^`]+`\s*$").is_match(place.document.source(place.block));
    let is_sure = match &mention.form {
        // A test file to run is nearly always an example of the syntax, and so is a file that a sample shows.
        Form::Caption => false,
        Form::Argument { is_test: true, .. } => is_folder || matches!(proof, Proof::NearMiss { .. }),
        // A folder to change into may be one that the command before it made.
        Form::Argument { .. } if !full.starts_with("..") && mention.path.contains('/') => {
            guide.is_eager() || mention.written.ends_with(".sh")
        }
        Form::Argument { .. } => mention.written.starts_with("./") && mention.written.ends_with(".sh"),
        // A diagram's top is often the project's name.
        Form::Entry { parent } => !parent.is_empty() && guide.is_mostly_true_in(place.block),
        Form::Link => !mention.written.starts_with('/') && !path::extension(&mention.path).is_empty(),
        Form::Code | Form::Word => {
            guide.is_eager() || !full.starts_with('.') && !is_for_output.is_match(&full) && !heads_sample
        }
    };
    let lead_in =
        place.document.lead_ins(place.block).next().map_or(String::new(), |block| block.words().to_lowercase());
    let is_made =
        mention.is_cut || mention.form != Form::Link && (place.is_to_be_made() || is_for_later.is_match(&lead_in));
    is_sure
        && guide.is_about_here
        && !place.is_plan()
        && !place.is_example()
        && !is_made
        && !is_stand_in.is_match(&mention.path)
}
