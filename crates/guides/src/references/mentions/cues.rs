//! The words around a reference, which say whether it claims that the thing exists.

use std::ops::Range;

use apex_model::regex;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::markdown::{Block, BlockKind, Document, Span, is_unlabelled};

/// A spot in a guide.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub document: &'a Document,
    pub block: &'a Block,
    pub offset: usize,
}

impl<'a> Place<'a> {
    /// The spot at `offset`, unless that is outside every block.
    pub fn at(document: &'a Document, offset: usize) -> Option<Self> {
        let before = &document.blocks[..document.blocks.partition_point(|block| block.range.start <= offset)];
        before.last().filter(|block| block.range.contains(&offset)).map(|block| Self { document, block, offset })
    }

    pub fn line(&self) -> usize {
        self.document.line_at(self.offset)
    }

    pub fn sentence(&self) -> &'a str {
        &self.document.text[self.remember("sentence", || self.document.sentence(self.block, self.offset))]
    }

    /// The thing is named as something to avoid, as history, or as possibly absent.
    pub fn is_negated(&self) -> bool {
        self.remember("negated", || {
            let (before, after) = self.words_around();
            let forbids = regex!(
                r"\b(never|do not|don't|must not|should not|shouldn't|avoid|forbidden|prohibited|instead of|rather than|there (is|are) no|does not|doesn't|unlike|without)\b[^;:—]*$|\b(not|no|not (use|in|the|a|an|from|to|under|at)|remove|delete|old|legacy|former|deprecated)[ *_(]*(§,? (or|and) )?$|\binstead [—–-] $|❌|🚫|✗"
            );
            let is_history = regex!(
                r"\b(removed|deleted|replace[sd]|renamed|moved (from|to|into|out)|migrated|formerly|previously|used to (be|live|have)|an earlier|no longer|is gone|are gone|retired|superseded|obsolete|(does|do) ?n[o']t exist|(was|were) (a|an|the|in|at|split|merged|dropped)|historical(ly)?|would have|broke|not present|absent)\b|已被|替代|取代|迁移|废弃|弃用|移除|删除|廃止|削除|移行|以前|삭제"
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
                // In "do not edit this, instead edit that", the ban ends at the turn.
                || forbids.is_match(regex!(r"^.*(, instead |, but |, use |, run )").replace(&before, "").as_ref())
                || [&before, &after].iter().any(|words| is_history.is_match(words) || is_optional.is_match(words))
                || self.is_in_code()
                    && [&after, &self.comment_above().to_lowercase()]
                        .iter()
                        .any(|words| is_wrong_example.is_match(words) || is_history.is_match(words))
                // A block that holds no program is words throughout.
                || is_unlabelled(self.block) && is_history.is_match(&plain(self.sentence()))
                || self.lead_ins().take(2).any(|words| list_forbids.is_match(&words))
        })
    }

    /// The reader, or a program, is to make it.
    pub fn is_to_be_made(&self) -> bool {
        self.remember("to be made", || {
            let (before, after) = self.words_around();
            let makes = regex!(
                r"\b(creat|generat|produc|emit|output|sav|download|cach|scaffold|append|writ)(e|es|s|ed|ing|ten|ted)?\b[^.;]*$|\b(add|new|named|called|touch|mkdir)\b[ a-z-]{0,20}$|(→|->|>)\W*$|\b(stor(e|ed)|put|place|go(es)?) (them |it )?(in|under)\W*$"
            );
            let is_made = regex!(
                r"^[^.]{0,40}\b(generated|created|written|produced|git-?ignored|ignored|untracked|not (committed|tracked)|temporary|at runtime|build output|(if|as|when) needed|on demand)\b"
            );
            makes.is_match(&before) || is_made.is_match(&after)
        })
    }

    /// It shows how to name things, and is not one of them.
    pub fn is_pattern(&self) -> bool {
        self.remember("pattern", || {
            let naming = regex!(
                r"\b(naming|named|conventions?|pattern|prefix|suffix|format|snake_case|kebab-case|pascalcase|camelcase)\b"
            );
            let (before, _) = self.words_around();
            self.shows_case()
                || self.is_example()
                    && std::iter::once(before).chain(self.lead_ins().take(1)).any(|words| naming.is_match(&words))
        })
    }

    /// It stands beside the name of a way to write names.
    pub fn shows_case(&self) -> bool {
        regex!(r"\b(Pascal|camel|snake_|kebab-|SCREAMING_SNAKE_)(?i:case)\b").is_match(self.sentence())
    }

    /// The words that say what the command here is for, in lower case and without code.
    pub fn label(&self) -> String {
        self.document.remember_quotes(("label", &self.block.range, self.offset), || self.read_label())
    }

    fn read_label(&self) -> String {
        let (before, after) = self.words_around();
        if !self.is_in_code() {
            let commands = regex!(r"`[^` ]+ [^`]*`").find_iter(self.sentence()).count();
            return if commands == 1 { format!("{before} {after}") } else { String::new() };
        }
        let is_command = |line: &&Span| !line.text.trim().is_empty() && !line.text.trim_start().starts_with('#');
        let line = self.block.spans.iter().position(|line| line.range.contains(&self.offset)).unwrap_or(0);
        let neighbour = |at: Option<usize>| at.and_then(|at| self.block.spans.get(at)).filter(is_command);
        let is_alone = neighbour(line.checked_sub(1)).or(neighbour(Some(line + 1))).is_none();
        match (after.trim(), self.comment_above()) {
            ("", "") if self.block.spans.iter().filter(is_command).count() == 1 => {
                self.lead_ins().next().unwrap_or_default()
            }
            ("", above) if is_alone => plain(above),
            (beside, _) => beside.to_owned(),
        }
    }

    /// From the nearest heading above to the next one.
    pub fn section(&self) -> Range<usize> {
        let blocks = &self.document.blocks;
        let (before, after) = blocks.split_at(blocks.partition_point(|block| block.range.start <= self.offset));
        let start = |block: &Block| block.is_heading().then_some(block.range.start);
        before.iter().rev().find_map(start).unwrap_or(0)
            ..after.iter().find_map(start).unwrap_or(self.document.text.len())
    }

    /// The sentence and all that introduces it but the title, in lower case.
    pub fn context(&self) -> String {
        let above = self.document.lead_ins(self.block).filter(|block| block.kind != BlockKind::Heading(1));
        let texts =
            [self.sentence(), self.comment_above()].into_iter().chain(above.map(|block| self.document.source(block)));
        texts.collect::<Vec<_>>().join("\n").to_lowercase()
    }

    /// Whether the words around it claim that the thing is so, here and now.
    pub fn is_statement(&self) -> bool {
        !self.is_negated() && !self.is_elsewhere()
    }

    /// Its paragraph tells of something that is over.
    pub fn is_in_account_of_past(&self) -> bool {
        self.remember("past", || {
            let is_past = regex!(
                r"(?i)\b(was|were|has been|have been) (removed|replaced|deleted|dropped)|\b(previously|originally|formerly|used to)\b"
            );
            !self.is_in_code() && is_past.is_match(self.document.source(self.block))
        })
    }

    /// It may speak of what is still to come.
    pub fn is_plan(&self) -> bool {
        self.remember("plan", || {
            regex!(r"\b(planned|future|roadmap|todo|will be|upcoming|proposed|hypothetical|eventually|growth|not yet|coming soon)\b").is_match(&self.context())
                || regex!(r"\b(Imagine|Suppose|Let['’]s say)\b").is_match(&self.document.text[..self.offset])
        })
    }

    pub fn is_example(&self) -> bool {
        self.remember("example", || {
            let example = regex!(
                r"\b(e\.g|i\.e|examples?|for instance|such as|like|say|suppose|sample|template|hypothetical)\b|例"
            );
            let (before, after) = self.words_around();
            let is_hypothetical = [&before, &after].iter().any(|words| {
                regex!(r"\b(would|could|instead)\b")
                    .is_match(&words.replace("instead of", "").replace(", instead ", ""))
            });
            example.is_match(&before)
                || is_hypothetical
                || self.lead_ins().take(1).any(|words| example.is_match(&words))
        })
    }

    /// It speaks of another repository, or of the projects that use this one.
    pub fn is_elsewhere(&self) -> bool {
        self.remember("elsewhere", || {
            let elsewhere = regex!(
                r"\b(upstream|downstream|(an)?other|separate|sibling|external|their|consumer'?s?|user'?s'?|users'|customer'?s?|host|target|generated|scaffolded) (repo|repository|repositories|projects?|apps?|applications?|checkout)\b|\bin (the )?[`\w/.-]+ (repo|repository)\b|\b\w+ repo's\b"
            );
            let here =
                regex!(r"\bin (this|the|our|the main|the same|the current) (repo|repository)\b|\b(this|the|our) repo's");
            let mut texts = std::iter::once(self.sentence().to_lowercase()).chain(self.lead_ins().take(1));
            texts.any(|words| elsewhere.is_match(&here.replace_all(&words, "")))
        })
    }

    /// Whether `block` holds this spot, or introduces the block that does.
    pub fn is_under(&self, block: &Block) -> bool {
        self.document.lead_ins(self.block).chain([self.block]).any(|own| std::ptr::eq(own, block))
    }

    pub fn is_in_code(&self) -> bool {
        matches!(self.block.kind, BlockKind::Code(_))
    }

    fn remember<T: Serialize + DeserializeOwned>(&self, question: &str, work: impl FnOnce() -> T) -> T {
        self.document.remember((question, &self.block.range, self.offset), work)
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
    pub(crate) fn comment_above(&self) -> &'a str {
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
            .filter(|_| self.is_in_code())
            .unwrap_or("")
    }

    fn lead_ins(&self) -> impl Iterator<Item = String> + 'a {
        self.document.lead_ins(self.block).map(|block| plain(&block.words()))
    }
}

/// "To avoid" gives a purpose, and forbids nothing.
fn plain(words: &str) -> String {
    words.replace('\n', " ").replace('’', "'").to_lowercase().replace("to avoid", "to spare")
}
