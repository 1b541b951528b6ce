//! The words around a reference, which say whether it claims that the thing exists.

use apex_model::regex;

use crate::markdown::{Block, BlockKind, Document};

/// A spot in a guide.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub document: &'a Document,
    pub block: &'a Block,
    pub offset: usize,
}

impl<'a> Place<'a> {
    pub fn line(&self) -> usize {
        self.document.line_at(self.offset)
    }

    pub fn sentence(&self) -> &'a str {
        &self.document.text[self.document.sentence(self.block, self.offset)]
    }

    /// The thing is named as something to avoid, as history, or as possibly absent.
    pub fn is_negated(&self) -> bool {
        let (before, after) = self.words_around();
        let forbids = regex!(
            r"\b(never|do not|don't|must not|should not|shouldn't|avoid|forbidden|prohibited|instead of|rather than|there (is|are) no|does not|doesn't|unlike|without)\b[^;:—]*$|\b(not|no|not (use|in|the|a|an|from|to|under|at)|remove|delete|old|legacy|former|deprecated)[ *_(]*$|\binstead [—–-] $|❌|🚫|✗"
        );
        let is_history = regex!(
            r"\b(removed|deleted|replace[sd]|renamed|moved (from|to|into|out)|migrated|formerly|previously|used to (be|live|have)|an earlier|no longer|is gone|are gone|retired|superseded|obsolete|(does|do) ?n[o']t exist|(was|were) (a|an|the|in|at|split|merged|dropped)|historical(ly)?|would have|broke)\b"
        );
        let is_optional = regex!(
            r"\b(if|when|where|unless) ([a-z ]+ )?(exists?|present|available|missing|absent|any)\b|\boptional(ly)?\b|\bif (there is|the (repo|project|repository) (has|uses))\b"
        );
        let is_wrong_example =
            regex!(r"^\W*(bad|wrong|incorrect|don't|do not|never|avoid|before|old)\b|\((wrong|bad)\)|❌|🚫|✗");
        let list_forbids = regex!(
            r"^\W*(never|don't|do not|avoid|forbidden|prohibited|anti-?patterns?|removed|deprecated|bad|wrong|incorrect)\W*$|\b(never|do not|don't|must not|avoid|removed|deleted)\b[^.]{0,40}:\W*$|^\W*(❌|🚫)"
        );
        let is_dated =
            !self.is_in_code() && regex!(r"[ (|]20[0-9]{2}-[01][0-9]-[0-3][0-9]([ ):,.|]|$)").is_match(self.sentence());
        is_dated
            || forbids.is_match(&before)
            || [&before, &after].iter().any(|words| is_history.is_match(words) || is_optional.is_match(words))
            || self.is_in_code()
                && [&after, &self.comment_above()]
                    .iter()
                    .any(|words| is_wrong_example.is_match(words) || is_history.is_match(words))
            || self.lead_ins().take(2).any(|words| list_forbids.is_match(&words))
    }

    /// The reader, or a program, is to make it.
    pub fn is_to_be_made(&self) -> bool {
        let (before, after) = self.words_around();
        let makes = regex!(
            r"\b(creat|generat|produc|emit|output|sav|download|cach|scaffold|append|writ)(e|es|s|ed|ing|ten|ted)?\b[^.;]*$|\b(add|new|named|called|touch|mkdir)\b[ a-z-]{0,20}$|(→|->|>)\W*$"
        );
        let is_made = regex!(
            r"^[^.]{0,40}\b(generated|created|written|produced|git-?ignored|ignored|untracked|not (committed|tracked)|temporary|at runtime|build output)\b"
        );
        makes.is_match(&before) || is_made.is_match(&after)
    }

    pub fn is_example(&self) -> bool {
        let example =
            regex!(r"\b(e\.g|i\.e|examples?|for instance|such as|like|say|suppose|sample|template|hypothetical)\b");
        let (before, after) = self.words_around();
        let is_hypothetical =
            [&before, &after].iter().any(|words| regex!(r"\b(would|could|instead)\b").is_match(words));
        example.is_match(&before) || is_hypothetical || self.lead_ins().take(1).any(|words| example.is_match(&words))
    }

    /// It speaks of another repository, or of the projects that use this one.
    pub fn is_elsewhere(&self) -> bool {
        let elsewhere = regex!(
            r"\b(upstream|downstream|(an)?other|separate|sibling|external|their|consumer'?s?|user'?s'?|users'|customer'?s?|host|target|generated|scaffolded) (repo|repository|repositories|projects?|apps?|applications?|checkout)\b|\bin (the )?[`\w/.-]+ (repo|repository)\b"
        );
        let here = regex!(r"\bin (this|the|our|the main|the same|the current) (repo|repository)\b");
        let mut texts = std::iter::once(self.sentence().to_lowercase()).chain(self.lead_ins().take(1));
        texts.any(|words| elsewhere.is_match(&here.replace_all(&words, "")))
    }

    /// Whether `block` holds this spot, or introduces the block that does.
    pub fn is_under(&self, block: &Block) -> bool {
        self.document.lead_ins(self.block).chain([self.block]).any(|own| std::ptr::eq(own, block))
    }

    pub fn is_in_code(&self) -> bool {
        matches!(self.block.kind, BlockKind::Code(_))
    }

    /// The sentence before and after the spot, in lower case and without code or paths.
    fn words_around(&self) -> (String, String) {
        let (text, sentence) = (&self.document.text, self.document.sentence(self.block, self.offset));
        let at = self.offset.clamp(sentence.start, sentence.end);
        let span =
            self.block.spans.iter().find(|span| span.range.contains(&at) && text[span.range.clone()].starts_with('`'));
        let at = span.map_or(at, |span| span.range.start.max(sentence.start));
        let words = |text: &str| plain(&regex!(r"`[^`]*`|[\w.-]*/[\w./-]*|\w+[_-][\w-]*\.\w+").replace_all(text, "§"));
        let after = words(&text[at..sentence.end]);
        // On a line of code, only the comment is words.
        let after = if self.is_in_code() {
            after.split_once(['#', '←']).map_or("", |(_, comment)| comment).to_owned()
        } else {
            after
        };
        (if self.is_in_code() { String::new() } else { words(&text[sentence.start..at]) }, after)
    }

    /// The comment that heads this run of lines in a code block.
    fn comment_above(&self) -> String {
        let above = self
            .block
            .spans
            .iter()
            .rev()
            .skip_while(|line| line.range.start > self.offset)
            .take_while(|line| !line.text.is_empty());
        above
            .map(|line| line.text.trim())
            .find(|line| line.starts_with("# ") || line.starts_with("//"))
            .unwrap_or("")
            .to_lowercase()
    }

    fn lead_ins(&self) -> impl Iterator<Item = String> + 'a {
        self.document.lead_ins(self.block).map(|block| plain(&block.words()))
    }
}

/// "To avoid" gives a purpose, and forbids nothing.
fn plain(words: &str) -> String {
    words.replace('\n', " ").replace('’', "'").to_lowercase().replace("to avoid", "to spare")
}
