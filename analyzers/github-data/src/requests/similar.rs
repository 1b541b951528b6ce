//! Requests that fit no theme and name nothing, but keep coming back in nearly the same words.

use std::collections::{BTreeMap, BTreeSet};

use apex_model::regex;
use apex_model::words::{clip, code};

use super::topic::{Request, Topic, one_per_pull};

/// Of the words that either of two sentences has, the share that both must have.
const LEAST_OVERLAP: f64 = 0.5;
/// One shared word is a subject; it takes two to say something about it.
const FEWEST_WORDS: usize = 2;
const LONGEST_TITLE_QUOTE: usize = 70;

/// Grammar, politeness, and the words of any review. Stems, as [`stem`] leaves them.
const FILLER: &str = "a about abov actually add after again all also alway an and another any are as at avoid be becaus been befor \
    below better both but by can chang check cod comment commit consider could d did do doe don down drop each els even few fil fix \
    for from function get go good great guess had has hav her how i if in instead into is it its just keep least let lik lin littl ll \
    look m mak mayb me mind miss mor mov much must my nam need never new nic nit no not now of ok on onc one only or other our out \
    over perhap pleas pls pr prefer probably put rather re realy really remov renam right s sam see seem sens should shouldn similar \
    sinc so som someth still suggest sur t tak than thank that the their them then ther thes they thi thing think thos though to \
    too try two up updat us use using ve very want was way we well what when wher whether which whil why will with would you your";

type Words = BTreeSet<String>;

pub fn topics<'a>(requests: &[Request<'a>], fewest: usize) -> Vec<Topic<'a>> {
    let filler: BTreeSet<&str> = FILLER.split_whitespace().collect();
    // Anybody can comment, and these words may end up in a guide.
    let worded =
        requests.iter().filter(|request| !request.remark.is_by_stranger && !is_about_process(request.sentence));
    let worded: Vec<(Request, Words)> = worded
        .map(|request| (*request, words(request.sentence).filter(|word| !filler.contains(word.as_str())).collect()))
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
        subject: Vec::from_iter(core.iter().map(String::as_str)).join(" "),
        ask: format!("the same thing, {}", code(&clip(&wording.replace('`', ""), LONGEST_TITLE_QUOTE))),
        instruction: None,
        is_said_in: Box::new(move |paragraph| {
            let said: Words = words(paragraph).collect();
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
    words.filter(|word| !word.contains(['/', '@'])).map(|word| stem(&word.to_lowercase()).to_owned())
}

/// Crude, and enough to make "wrap errors" meet "error wrapped".
fn stem(word: &str) -> &str {
    let is_whole = word.ends_with("ss") || word.ends_with("eed");
    let mut stems = ["ing", "ed", "es", "e", "s"].into_iter().filter_map(|ending| word.strip_suffix(ending));
    let Some(rest) = stems.find(|rest| rest.len() >= 3 && !is_whole) else { return word };
    match rest.as_bytes() {
        [_, _, .., a @ (b'p' | b'g' | b't' | b'n'), b] if a == b => &rest[..rest.len() - 1],
        _ => rest,
    }
}
