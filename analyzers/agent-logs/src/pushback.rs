//! Tells from the words of a prompt that a person corrected the agent, or lost patience. English only.
//!
//! The phrases are those that carry a verdict. Questions, changes of plan and pasted errors carry none.

use apex_model::regex;

/// A verdict comes early. Further on, the words are more often pasted than typed.
const OPENING: usize = 300;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pushback {
    Correction,
    Frustration,
}

pub fn pushback(prompt: &str) -> Option<Pushback> {
    let words = own_words(prompt);
    let lower = words.to_lowercase();
    if is_frustration(&lower) || regex!(r"^(?:NO|STOP|WRONG|WHY)(?-u:\b)").is_match(&words) {
        Some(Pushback::Frustration)
    } else {
        is_correction(&lower).then_some(Pushback::Correction)
    }
}

/// The opening of a prompt, without what it quotes.
pub fn own_words(prompt: &str) -> String {
    let typed = regex!(r#"(?s)```.*?(?:```|$)|(?m:^\s*[>⎿⏺][^\n]*)|"[^"\n]{25,}""#).replace_all(prompt, " ");
    let typed = typed.trim_start().replace('’', "'").replace('\u{a0}', " ");
    typed[..typed.floor_char_boundary(OPENING)].to_owned()
}

fn is_frustration(words: &str) -> bool {
    regex!(
        r"(?x-u) \b(?:
            wtf | ffs | fml | fuck\w* | dammit | damn\ it | goddamn\w* | bullshit | what\ the\ (?:hell|heck) | a+rgh+
          | what\ are\ you\ (?:even\ )?doing | how\ many\ (?:more\ )?times\ (?:do|must|have|did)\ i
          | i(?:'ve|\ have)?\ (?:already|just)\ (?:told|asked)\ you | i\ keep\ (?:telling|asking)\ you
          | for\ the\ (?:third|fourth|fifth|last|\d+th|3rd)\ time[,:!]
          | (?:why\ do\ )?you\ keep\ \w+ing | you(?:'re|\ are)\ not\ listening | are\ you\ (?:kidding|serious|even)
          | (?:this\ is|that's|so|really|getting)\ (?:ridiculous|frustrating|infuriating) | i'm\ (?:so\ )?(?:frustrated|fed\ up)
          | you\ (?:broke|did)\ (?:it|that|this)\ again | i\ give\ up
        )\b
        | \bseriously[?!] | \bagain\?*![?!] | \bagain\?[?!] | ^come\ on[,.!] | (?:^|[.,!]\ )i\ told\ you\b"
    )
    .is_match(words)
}

fn is_correction(words: &str) -> bool {
    let words = regex!(r"^(?:(?:hm+|um+|uh+|ugh|oh|ah|ok(?:ay)?|wait|sorry|but|again|actually|please|hey)[\s,.!:-]+)*")
        .replace(words, "");
    let is_harmless = regex!(
        r"(?x-u) ^(?: (?:no|nope|nah)[\s,.!-]+(?:problem|worries|need|thanks|thank|rush|idea|changes?|more|let'?s|leave|keep|skip|all\ good
                        |(?:that|this|it)(?:'s|\ is)\ (?:fine|ok|okay|good|all|enough|it))
                    | (?:don'?t|do\ not)\ (?:worry|forget|bother|mind|know|think|we|you|\w+\ anything) | never\ ?mind )\b"
    );
    let opens_with_verdict = regex!(
        r"(?x-u) ^(?: (?:no+|nope)(?:\s*[,.!-]+\s*\w|\ (?:no|i|i'm|im|you|we|it|that|this|don'?t|not|wait|use|the)\b) | wrong\b | incorrect\b
                    | not\ (?:that|this|there|quite|like\ that|what|(?:as|in|on|to|with|the)\ [\w\ '`-]{1,40},\ but)\b
                    | (?:revert|undo)\b | stop(?:\ \w+ing\b|[,.!]|$)
                    | (?:don'?t|do\ not|never)\ (?:use|run|edit|touch|modify|add|commit|push|stash|amend|remove|delete|create|mock|do\ that)\b )"
    );
    let has_verdict = regex!(
        r"(?x-u) \b(?:
            (?:that|this|it)(?:'s|s|\ is|\ was)\ (?:still\ |just\ |all\ |completely\ )?(?:wrong|incorrect|backwards|not\ (?:it|true|how|what))
          | (?:is|are|was|'s)(?:\ not|n'?t)\ (?:quite\ )?(?:correct|right)(?:\s*[,.:!-]|$) | (?:doesn'?t|does\ not)\ (?:seem|look)\ (?:right|correct)
          | not\ what\ i\ (?:asked|meant|wanted|said) | you(?:'re|\ are)\ (?:wrong|mistaken)
          | you(?:'ve|\ have)?\ (?:just\ |also\ |still\ )?(?:forgot|forgotten|missed|broke|broken|ignored|misunderstood|messed\ up|were\ supposed|shouldn'?t\ have|should\ not\ have)
          | you\ \w+\ the\ wrong | why\ (?:did|would|didn'?t)\ you
          | i\ (?:didn'?t|did\ not|never)\ (?:ask|say|want|mean|tell) | i\ (?:meant|said|asked\ (?:you|for))
          | (?:revert|undo|roll\ back)\ (?:that|this|those|it|your) | let'?s\ (?:revert|undo|roll\ back) | (?:put|change)\ (?:it|that|them)\ back
          | i(?:'d|\ would)\ have\ expected | (?:is|are)(?:\ not|n't)\ (?:really|actually)\ \w+ing
          | (?:it|that|this|they|tests?|build|lint|ci)(?:'s|'re|\ is|\ are)?\ still\ (?:fail\w*|broken|wrong|shows|happens|\w+ing)
          | i\ still\ (?:see|get|don'?t\ see)
          | we\ (?:use|are\ using)\ [!-~]+(?:\ here)?,?\ not
        )
        | (?:^|[.,!-]\ )you\ (?:didn'?t|did\ not|haven'?t)\b
        | ^(?:(?:that|this|it)(?:'s|\ is)?\ )?(?:still\ (?:fail\w*|broken|wrong|not|doesn'?t|the\ same)|(?:didn'?t|doesn'?t|did\ not|does\ not)\ (?:seem\ to\ )?(?:work|fix|help))\b
        | ^use\ [!-~]+(?:\ here)?,?\ not\b"
    );
    has_verdict.is_match(&words) || (opens_with_verdict.is_match(&words) && !is_harmless.is_match(&words))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_verdict_is_a_correction() {
        for prompt in [
            "no, the other handler",
            "Hmm, that’s not what I asked for",
            "you\u{a0}forgot the migration",
            "Don't use npm here",
            "still failing",
            "the build is still broken",
            "not in the header, but in the footer",
            "please revert that",
        ] {
            assert_eq!(pushback(prompt), Some(Pushback::Correction), "{prompt}");
        }
    }

    #[test]
    fn lost_patience_is_frustration() {
        for prompt in ["I already told you to leave it", "why do you keep adding mocks", "STOP", "wtf"] {
            assert_eq!(pushback(prompt), Some(Pushback::Frustration), "{prompt}");
        }
    }

    #[test]
    fn answers_questions_and_pastes_are_neither() {
        for prompt in [
            "no",
            "no, that's fine",
            "No tests cover the parser yet",
            "don't worry about the docs",
            "push if you haven't",
            "what is wrong with the cache?",
            "Stop hook prints nothing",
            "see this:\n```\nyou forgot to call init\n```",
            "> that's wrong\nplease answer this review",
        ] {
            assert_eq!(pushback(prompt), None, "{prompt}");
        }
    }
}
