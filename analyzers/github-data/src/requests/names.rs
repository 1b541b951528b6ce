//! Requests to use, or not to use, one function, macro or type. These are a project's own conventions.

use std::collections::{BTreeMap, BTreeSet};

use apex_model::words::code;
use apex_model::{regex, text};

use super::topic::{Request, Topic, one_per_pull};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Advice {
    Use,
    Avoid,
}

/// Takes the requests about names that at least `fewest` pull requests were told of out of `requests`.
pub fn take<'a>(requests: &mut Vec<Request<'a>>, fewest: usize) -> Vec<Topic<'a>> {
    let mut by_advice: BTreeMap<(Advice, &str), Vec<usize>> = BTreeMap::new();
    for (at, request) in requests.iter().enumerate() {
        advice(request.sentence).for_each(|advice| by_advice.entry(advice).or_default().push(at));
    }
    // "Use A instead of B" is one request, so what to use goes first and takes the sentence.
    let (mut topics, mut taken) = (Vec::new(), BTreeSet::new());
    for ((advice, name), mut members) in by_advice {
        members.retain(|at| !taken.contains(at));
        let distinct = one_per_pull(members.iter().map(|&at| requests[at]));
        if distinct.len() >= fewest {
            taken.extend(members);
            topics.push(topic(advice, name, distinct));
        }
    }
    *requests = (0..requests.len()).filter(|at| !taken.contains(at)).map(|at| requests[at]).collect();
    topics
}

fn advice(sentence: &str) -> impl Iterator<Item = (Advice, &str)> {
    let advised = regex!(
        r"(?x-u) \b(?i: (?<avoid> avoid(?:\ using)? | (?:don't|do\ not|never|not|shouldn't)\ (?:use|call) | instead\ of(?:\ using)? | rather\ than )
                      | use | using | prefer | call | add | missing | (?:should|could)\ be | wrap\ (?:this|it)\ in | go\ through )
          \ (?:(?:a|an|the|our|just)\ )? (?<tick>`)? (?<name>[A-Za-z_]\w*(?:(?:\.|::)[A-Za-z_]\w*)*)"
    );
    advised.captures_iter(sentence).filter_map(|found| {
        let name = found.name("name")?.as_str();
        let is_compound = regex!(r"[A-Za-z0-9]_[A-Za-z]|^[a-z]+[A-Z][a-z]|::").is_match(name);
        // A keyword or a plain type is advised for another reason each time.
        let is_language = regex!(r"(?i)^(true|false|null|none|nil|if|else|for|while|return|self|this|void|int|bool|str|string|[uif][0-9]+|[iu]size|u?int[0-9]*(_t)?|size_t|unsigned|char)$");
        let is_name = (is_compound || (found.name("tick").is_some() && name.len() > 2)) && !is_language.is_match(name);
        is_name.then_some((if found.name("avoid").is_some() { Advice::Avoid } else { Advice::Use }, name))
    })
}

fn topic<'a>(advice: Advice, name: &str, requests: Vec<Request<'a>>) -> Topic<'a> {
    let verb = match advice {
        Advice::Use => "use",
        Advice::Avoid => "avoid",
    };
    let owned = name.to_owned();
    Topic {
        subject: format!("{verb} {name}"),
        ask: format!("authors to {verb} {}", code(name)),
        // When it applies is in the reviewers' words, which only a person can sum up.
        instruction: None,
        is_said_in: Box::new(move |paragraph| text::has_word(paragraph, &owned)),
        requests,
    }
}
