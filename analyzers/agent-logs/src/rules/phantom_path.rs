use apex_model::text;

use super::prelude::*;

pub const INFO: RuleInfo = RuleInfo {
    id: "phantom-path",
    subcategory: Subcategory::RepeatedToolFailure,
    summary: "Sessions keep looking for a path that is not there.",
    why: "Each miss costs a detour, and an agent that gives up goes on without what it was looking for.",
    example: "Agents looked for `.golangci.yml` in 13 sessions, and it does not exist",
};

/// How alike two names in one folder must be for one to pass as the other, from 0 to 1.
const LEAST_LIKENESS: f64 = 0.8;

pub fn observe(stretch: &Stretch) -> Vec<Seen> {
    let Stretch { session, checkout, facts, .. } = stretch;
    let mut missed = Vec::new();
    let mut written = Vec::new();
    for (event, tool) in session.tools() {
        match &tool.action {
            Action::Read(wanted) | Action::Search(wanted) if tool.outcome == Outcome::NotFound => {
                // A path that is right from the root was only asked for from the wrong folder.
                let place = checkout.place(tool, wanted).filter(|_| !facts.files.exists(wanted));
                missed.extend(place.map(|place| (event, place)));
            }
            Action::Edit(files) => written.extend(files.iter().filter_map(|file| checkout.place(tool, file))),
            _ => missed
                .extend(event.run().iter().flat_map(|run| missed_in_shell(stretch, run)).map(|place| (event, place))),
        }
    }
    // Looking before creating is no mistake.
    missed.retain(|(_, place)| !written.iter().any(|file| path::is_within(file, place)));
    let seen =
        |(event, place): (_, String)| Some(Seen::new(format!("path:{}", what_is_missing(facts, &place)?), event));
    missed.into_iter().filter_map(seen).collect()
}

fn missed_in_shell(stretch: &Stretch, run: &Run) -> Vec<String> {
    let output = &run.tool.output;
    if !run.may_have_failed() || !output.contains("o such file or directory") {
        return Vec::new();
    }
    let complaint = regex!(
        r"(?m)^(?:cat|head|tail|sed|nl|wc|ls|grep|rg|find|\S*sh: (?:line [0-9]+: )?cd): (?:cannot (?:access|open) |can't read )?['‘]?([^\s:'’*]+)['’]?(?: for reading)?: .*No such file or directory"
    );
    let place = |wanted: &str| {
        let call = run.script.calls().iter().find(|call| call.arguments().iter().any(|word| word == wanted))?;
        // `ls a b` asks which of them exist, and after `rm` it checks that they are gone.
        let is_probe =
            call.program() == "ls" && call.arguments().iter().filter(|word| !word.starts_with('-')).count() > 1;
        let expects_it = call.may_fail
            || run.script.calls().iter().any(|call| call.words.iter().any(|word| word == "rm" || word == "mv"));
        let folder = stretch.checkout.folder_of_call(run, call).filter(|_| !is_probe && !expects_it)?;
        stretch.checkout.resolve(&folder, wanted).filter(|_| !stretch.facts.files.exists(wanted))
    };
    complaint.captures_iter(output).filter_map(|found| place(&found[1])).collect()
}

/// Guesses at several files in one missing folder are one mistake: the deepest part that a guide names, or the folder.
fn what_is_missing<'a>(facts: &Facts, wanted: &'a str) -> Option<&'a str> {
    let missing: Vec<&str> = path::upwards(wanted).take_while(|part| !facts.files.exists(part)).collect();
    let is_named =
        |part: &&&str| part.contains('/') && facts.context.instructions().any(|file| text::has_word(file.text(), part));
    missing.iter().find(is_named).or(missing.last()).copied().filter(|_| !facts.files.is_ignored(wanted))
}

pub fn review(facts: &Facts, observation: &mut Observation) -> Option<Review> {
    observation.subject = Some(Subject::Path(key_name(observation).to_owned()));
    let (files, missing) = (facts.files, key_name(observation));
    // Agents check for these on their own, and lose nothing when they are absent.
    let is_optional = regex!(
        r"^\.git(?:/|$)|^\.(?:claude|codex|cursor|gemini|agents)$|(?:^|/)(?:AGENTS|CLAUDE|GEMINI)[[:word:].]*\.md$|(?:^|/)\.env$"
    );
    let names_it = |text: &str| names(text, missing);
    let instruction = facts.instruction(names_it, missing, "Sends agents there");
    let is_expected = files.is_ignored(missing) || (is_optional.is_match(missing) && instruction.is_none());
    if files.exists(missing) || is_expected || !files.is_scanned(missing) || facts.workspace.is_excluded(missing) {
        return None;
    }
    let corrected = facts.guides.iter().filter_map(|guide| guide.since(|text| !names_it(text))).max();
    let likely_path = likely_path(facts, missing);
    let explained = likely_path.as_ref().and_then(|real| crate::facts::first_named(&facts.guides, real));
    let time = corrected.max(explained).filter(|_| instruction.is_none());
    Some(Review { evidence: instruction.into_iter().collect(), likely_path, ..addressed(time) })
}

/// Guides often leave off a path's first folders. A bare word such as `docs` counts only as code.
fn names(text: &str, missing: &str) -> bool {
    let tails = missing.match_indices('/').map(|(at, _)| &missing[at + 1..]).filter(|tail| tail.contains('/'));
    let is_whole = |tail: &str| {
        text::find_word(text, tail).any(|at| {
            let before = text[..at].trim_end_matches("./");
            !before.ends_with('/') && (tail.contains(['/', '.']) || before.ends_with('`'))
        })
    };
    text.contains(path::name(missing)) && tails.chain([missing]).any(is_whole)
}

/// The one neighbour with nearly its name, or else the one file of its name elsewhere.
fn likely_path(facts: &Facts, missing: &str) -> Option<String> {
    let (folder, name) = (path::parent(missing), path::name(missing));
    let is_alike = |other: &&str| {
        path::parent(other) == folder
            && (path::without_extension(other) == path::without_extension(missing)
                || strsim::normalized_levenshtein(path::name(other), name) >= LEAST_LIKENESS)
    };
    let alike: Vec<&str> = facts.files.under(folder).iter().map(|file| file.path.as_str()).filter(is_alike).collect();
    let namesakes: Vec<&str> = facts.files.own_named(name).collect();
    if let ([only], _) | ([], [only]) = (&alike[..], &namesakes[..]) { Some((*only).to_owned()) } else { None }
}

pub fn judge(case: &Case, _: &[Case]) -> Option<Problem> {
    let (missing, named) = (case.recurring()?.name(), code(case.name()));
    let likely = case.review.likely_path.as_deref().map(code);
    let hint = likely.as_ref().map_or(String::new(), |real| format!(" They most likely wanted {real}."));
    let (impact, action, how) = match case.review.evidence.first() {
        Some(line) => (
            by_spread(case, 6),
            format!("Correct {named} at {}", code(&line.location)),
            "Name the real path there, or delete the mention.",
        ),
        None => (
            by_spread(case, 3),
            format!("Say in {} where to look in place of {named}", case.guide()),
            "No instruction names it, so agents guess it from the layout. One line that gives the real place ends the guessing.",
        ),
    };
    let problem = INFO
        .problem("path", missing, format!("Agents looked for {named} in {}, and it does not exist", case.sessions()))
        .describe(format!("{named} was asked for in {}.{hint}", case.spread()))
        .cite_all(case.evidence(|_| format!("An agent looked for {named} and did not find it")))
        .impact(impact, format!("Agents ran into it in {}.", case.sessions()))
        .effort(if case.review.evidence.is_empty() { 2 } else { 1 }, "One line in a guide.")
        .action(ActionType::AddDocs, action, how);
    let searched: &[Input] = if case.review.evidence.is_empty() { &[Input::Guides] } else { &[] };
    Some(problem.having_searched(searched).symptom())
}
