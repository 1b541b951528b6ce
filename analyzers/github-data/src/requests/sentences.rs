//! Finds the sentences of a comment that ask for something.

use apex_model::regex;

/// A longer sentence is an argument.
const LONGEST_REQUEST: usize = 280;

pub fn requests(body: &str) -> Vec<&str> {
    let not_own_words =
        regex!(r"(?ms)```.*?(```|\z)|<!--.*?-->|<details.*?(</details>|\z)|~~.*?~~|^~[^\n]*~$|^[ \t]*>[^\n]*");
    not_own_words.split(body).flat_map(str::lines).flat_map(split).filter(|sentence| is_request(sentence)).collect()
}

fn split(line: &str) -> Vec<&str> {
    let (mut sentences, mut start) = (Vec::new(), 0);
    for stop in regex!(r"[.?!]+\)?\s+").find_iter(line) {
        let before = &line[start..stop.start()];
        if before.matches('`').count().is_multiple_of(2) && !regex!(r"\b(e\.g|i\.e|etc|vs|cf)$").is_match(before) {
            sentences.push(line[start..stop.end()].trim());
            start = stop.end();
        }
    }
    sentences.push(line[start..].trim());
    sentences
}

fn is_request(sentence: &str) -> bool {
    let asks = regex!(
        r"(?ix-u) \b(please|pls|plz|should(n't)?|must|needs?|missing|forgot|nit|let's|mind|prefer|suggest|consider|instead|worth)\b
        | \b(can|could|would)\ (you|we)\b | \b(could|can)\ (also\ |just\ )?(be|use|add|remove|drop)\b
        | (\bwould|'d)\ be\ (good|nice|great|better)\b | \bwe\ (always|never|usually|don't|use)\b
        | (^|^@[\w-]+|[:;,]|\bmaybe|\bperhaps|\balso)[\ *-]*
          (add|use|remove|drop|delete|update|run|move|avoid|don't|do\ not|never|always|keep|make|wrap|squash|revert|rename|document|split)\b
        | ^[\ *-]*(unused|unrelated|trailing|leftover|magic)\b"
    );
    let withdraws = regex!(
        r"(?ix-u) \bno\ need\b | \bno\ longer\ (worth|true) | (\bnot|n't)\ (really\ |strictly\ )?(need|think|sure|have\ to|necessary|required|worth|mind)
        | \bthanks?\ (you\ )?for\b | \bdo\ we\ (really|even)\b | \b(i'll|i\ will|i've|i\ have|i\ (can|could|should|need|forgot|added))\b
        | \bfollow-?up\b | \breason\ to\b | \bno\ (\w+\ )?way\b"
    );
    sentence.len() <= LONGEST_REQUEST && asks.is_match(sentence) && !withdraws.is_match(sentence)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_code_praise_and_promises_ask_for_nothing() {
        let body = "> Please add a test\n```\nplease = 1\n```\nThanks for the test, it should help. I'll add docs, we need them.\n\
                    No need to add a changelog entry. Nice! Could you use `a. b`, e.g. here? Done.";
        assert_eq!(requests(body), ["Could you use `a. b`, e.g. here?"]);
    }
}
