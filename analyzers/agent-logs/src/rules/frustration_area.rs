use std::collections::{BTreeMap, BTreeSet};

use super::prelude::*;
use crate::pushback::{Pushback, pushback};

pub const INFO: RuleInfo = RuleInfo {
    id: "frustration-area",
    subcategory: Subcategory::RepeatedCorrection,
    summary: "People lose patience with agents' work in one folder far more often than elsewhere.",
    why: "Where agents keep getting it wrong, the code has rules that nothing they read explains.",
    example: "People lost patience in 4 of the 6 sessions that edited `src/billing`",
};

/// A busy folder gathers outbursts by its size alone, so it needs this share of its sessions, and twice the others'.
const SMALLEST_SHARE: f64 = 0.25;
const LEAST_RATIO: f64 = 2.0;

/// Each session that edits a folder is noted with 0, for the base rate, and each outburst after such an edit with 1.
pub fn observe(stretch: &Stretch) -> Vec<Seen> {
    let (mut seen, mut noted) = (Vec::new(), BTreeSet::new());
    let mut edits_this_turn: BTreeMap<String, usize> = BTreeMap::new();
    for event in &stretch.session.events {
        match (&event.kind, event.tool().map(|tool| (tool, &tool.action))) {
            (_, Some((tool, Action::Edit(files)))) => {
                for file in files.iter().filter_map(|file| stretch.checkout.place(tool, file)) {
                    let key = format!("area:{}", path::parent(&file));
                    seen.extend(
                        noted
                            .insert(key.clone())
                            .then(|| Seen::new(key.clone(), event).measuring(0).free_unless(false)),
                    );
                    *edits_this_turn.entry(key).or_default() += 1;
                }
            }
            (Kind::Prompt(prompt), _) => {
                let busiest = std::mem::take(&mut edits_this_turn).into_iter().max_by_key(|(_, edits)| *edits);
                let area = busiest.filter(|_| pushback(prompt) == Some(Pushback::Frustration));
                seen.extend(area.map(|(key, _)| Seen::new(key, event).measuring(1).quoting(prompt)));
            }
            _ => {}
        }
    }
    seen
}

pub fn review(facts: &Facts, observation: &mut Observation) -> Option<Review> {
    let folder = key_name(observation);
    let local_guides = facts.guides.iter().filter(|guide| !folder.is_empty() && path::parent(&guide.file) == folder);
    let written = local_guides.filter_map(|guide| guide.since(|text| !text.is_empty())).max();
    (facts.files.is_folder(folder) && facts.files.is_scanned(folder) && !facts.workspace.is_excluded(folder))
        .then(|| addressed(written))
}

pub fn judge(case: &Case, all: &[Case]) -> Option<Problem> {
    let upset = case.only(|seen| seen.measures.contains(&1));
    let folder = Some(upset.recurring()?.name()).filter(|folder| !folder.is_empty())?;
    let mut others: BTreeMap<&str, bool> = BTreeMap::new();
    for (seen, _) in all.iter().filter(|other| other.key != case.key).flat_map(|other| &other.sightings) {
        *others.entry(&seen.session).or_default() |= seen.measures.contains(&1);
    }
    let (here, elsewhere) = (upset.sightings.len(), others.values().filter(|is_upset| **is_upset).count());
    let (rate, base_rate) = (here as f64 / case.sightings.len() as f64, elsewhere as f64 / others.len().max(1) as f64);
    if rate < SMALLEST_SHARE.max(LEAST_RATIO * base_rate) {
        return None;
    }
    let against = match others.len() {
        0 => "No session edited another folder.".to_owned(),
        sessions => format!("After edits elsewhere it happened in {elsewhere} of {}.", count(sessions, "session")),
    };
    let named = code(folder);
    let problem = INFO
        .problem(
            "area",
            folder,
            format!("People lost patience in {here} of the {} that edited {named}", case.sessions()),
        )
        .describe(format!("It followed an agent's edits there in {}. {against}", upset.spread()))
        .cite_all(upset.evidence(|_| format!("A person lost patience after edits in {named}")))
        .impact(5, format!("{} of the sessions that worked there went badly.", percent(here, case.sightings.len())))
        .effort(3, "Reading the cited sessions, and writing down what they share.")
        .confidence(Confidence::Medium)
        .action(
            ActionType::CreateContext,
            format!("Write down what agents keep getting wrong in {named}"),
            "Read the cited sessions for what they share, and put it in a guide in that folder.",
        );
    Some(problem)
}
