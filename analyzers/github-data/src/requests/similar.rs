//! Requests that fit no theme and name nothing, but keep coming back in nearly the same words.

use std::collections::{BTreeMap, BTreeSet};

use apex_model::regex;
use apex_model::words::{clip, code};
use rust_stemmers::{Algorithm, Stemmer};

use super::topic::{Request, Topic, one_per_pull};

/// Of the words that either of two sentences has, the share that both must have.
const LEAST_OVERLAP: f64 = 0.5;
/// One shared word is a subject; it takes two to say something about it.
const FEWEST_WORDS: usize = 2;
const LONGEST_TITLE_QUOTE: usize = 70;

/// Grammar, politeness, and the words of any review.
const FILLER: &str = "a about above actually add after again all also always an and another any are as at avoid be because \
    been before below better both but by can change check code comment commit consider could d did do does don down drop each \
    else even few file fix for from function get go good great guess had has have here how i if in instead into is it its just \
    keep least let like line little ll look m make maybe me mind miss more move much must my name need never new nice nit no not \
    now of ok on once one only or other our out over perhaps please pls pr prefer probably put rather re really realy remove \
    rename right s same see seem sense should shouldn similar since so some something still suggest sure t take than thank that \
    the their them then there these they thing think this those though to too try two up update us use ve very want was way we \
    well what when where whether which while why will with would you your";

type Words = BTreeSet<String>;

pub fn topics<'a>(requests: &[Request<'a>], fewest: usize) -> Vec<Topic<'a>> {
    let filler: Words = stems(FILLER).collect();
    // Anybody can comment, and these words may end up in a guide.
    let worded =
        requests.iter().filter(|request| !request.remark.is_by_stranger && !is_about_process(request.sentence));
    let worded: Vec<(Request, Words)> = worded
        .map(|request| (*request, stems(request.sentence).filter(|stem| !filler.contains(stem)).collect()))
        .collect();
    let mut by_word: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (at, (_, words)) in worded.iter().enumerate() {
        words.iter().for_each(|word| by_word.entry(word).or_default().push(at));
    }
    let alike = |(_, own): &(Request, Words)| {
        let mut shared: BTreeMap<usize, usize> = BTreeMap::new();
        own.iter().flat_map(|word| &by_word[word.as_str()]).for_each(|&at| *shared.entry(at).or_default() += 1);
        shared.retain(|&at, &mut both| {
            both >= FEWEST_WORDS && both as f64 >= LEAST_OVERLAP * (own.len() + worded[at].1.len() - both) as f64
        });
        shared.into_keys().collect::<Vec<usize>>()
    };
    let mut circles: Vec<(usize, Vec<usize>)> = worded.iter().map(alike).enumerate().collect();
    // The oldest of equals leads, so that a topic keeps its key as new requests come.
    circles.sort_by_key(|(centre, members)| std::cmp::Reverse((members.len(), *centre)));

    let (mut topics, mut taken) = (Vec::new(), BTreeSet::new());
    for (centre, mut members) in circles {
        members.retain(|at| !taken.contains(at));
        let distinct = one_per_pull(members.iter().map(|&at| worded[at].0));
        let is_usual =
            |word: &&String| 3 * members.iter().filter(|&&at| worded[at].1.contains(*word)).count() > 2 * members.len();
        let core: Words = worded[centre].1.iter().filter(is_usual).cloned().collect();
        if distinct.len() >= fewest && core.len() >= FEWEST_WORDS && !taken.contains(&centre) {
            let whole = members.iter().map(|&at| &worded[at]).filter(|(_, words)| core.is_subset(words));
            let wording = whole.map(|(request, _)| request.sentence).min_by_key(|sentence| sentence.len());
            topics.extend(wording.map(|wording| topic(wording, core, distinct)));
            taken.extend(members);
        }
    }
    topics
}

fn topic<'a>(wording: &str, core: Words, requests: Vec<Request<'a>>) -> Topic<'a> {
    Topic {
        subject: key(wording, &core),
        ask: format!("the same thing, {}", code(&clip(&wording.replace('`', ""), LONGEST_TITLE_QUOTE))),
        instruction: None,
        is_said_in: Box::new(move |paragraph| {
            let said: Words = stems(paragraph).collect();
            core.intersection(&said).count() >= FEWEST_WORDS.max((2 * core.len()).div_ceil(3))
        }),
        requests,
    }
}

/// No guide can spare a change these.
fn is_about_process(sentence: &str) -> bool {
    regex!(r"(?i)\b(rebas\w+|conflicts?|review\w*|take a look|merg\w+|approv\w+|ci|typos?|clos(e|ed|ing)|re-?open\w*|leave a comment|let (me|us) know|interested|stale|inactiv\w+|ping|n?ack|utack|elaborate|clarify|feedback)\b")
        .is_match(sentence)
}

fn words(text: &str) -> impl Iterator<Item = String> {
    let words = regex!(r"https?://\S+|@[\w-]+|[\p{L}_][\w]*").find_iter(text).map(|word| word.as_str());
    words.filter(|word| !word.contains(['/', '@'])).map(str::to_lowercase)
}

fn stems(text: &str) -> impl Iterator<Item = String> {
    let stemmer = Stemmer::create(Algorithm::English);
    words(text).map(move |word| stemmer.stem(&word).into_owned())
}

/// Users' baselines and acceptances hold these keys, so their spelling never changes.
fn key(wording: &str, core: &Words) -> String {
    let shared = words(wording).zip(stems(wording)).filter(|(_, stem)| core.contains(stem));
    let spelled: Words = shared.map(|(word, _)| key_spelling(&word).to_owned()).collect();
    Vec::from_iter(spelled).join(" ")
}

/// A word as keys spell it: without a common ending.
fn key_spelling(word: &str) -> &str {
    let is_whole = word.ends_with("ss") || word.ends_with("eed");
    let mut stems = ["ing", "ed", "es", "e", "s"].into_iter().filter_map(|ending| word.strip_suffix(ending));
    let Some(rest) = stems.find(|rest| rest.len() >= 3 && !is_whole) else { return word };
    match rest.as_bytes() {
        [_, _, .., a @ (b'p' | b'g' | b't' | b'n'), b] if a == b => &rest[..rest.len() - 1],
        _ => rest,
    }
}
