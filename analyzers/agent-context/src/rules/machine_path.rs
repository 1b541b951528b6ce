use apex_guides::markdown::{BlockKind, SpanKind};
use apex_guides::references::Guide;
use apex_guides::references::mentions::{Place, is_placeholder};
use apex_model::redact;
use apex_model::rule::prelude::*;

use crate::facts::Facts;

pub const INFO: RuleInfo = RuleInfo {
    id: "machine-path",
    subcategory: Subcategory::Unreproducible,
    summary: "An instruction depends on a path in one person's home folder.",
    why: "It fails on every other machine, cloud agents' included.",
    example: "`CLAUDE.md` depends on a path in one person's home folder",
};

/// Stand-ins, and the accounts that containers and CI runners share.
const NOBODY: &str = "user users username name me you yourname someone example test dev developer admin alice bob john jane jdoe johndoe \
    john.doe x shared public default runner runneradmin node ubuntu vscode app appuser agent sandbox linuxbrew circleci jenkins \
    vagrant ec2-user git www-data claude codespace gitpod coder deploy";

pub fn check(facts: &Facts) -> Vec<Problem> {
    facts
        .guides
        .iter()
        .filter(|guide| !guide.is_linked_doc())
        .flat_map(|guide| lines(guide).into_iter().map(|line| problem(guide, line)))
        .collect()
}

fn lines(guide: &Guide) -> Vec<usize> {
    let document = &guide.file.document;
    let mut lines = Vec::new();
    let blocks = document.blocks_matching(regex!(r"Users|/home/|~/"));
    for (block, span) in blocks.flat_map(|block| block.spans.iter().map(move |span| (block, span))) {
        // A checkout beside this one is as personal as a user's name. Settings and caches are in the same place for all.
        let checkout = regex!(r"~/(?:src|code|[pP]rojects|dev|work|repos|git|Developer|workspace)/[\w.-]+");
        let Some(found) =
            redact::home_folder().find(&span.text).or_else(|| checkout.find(&span.text).filter(|_| guide.is_eager()))
        else {
            continue;
        };
        let user = found.as_str().rsplit(['/', '\\']).next().unwrap_or("").to_lowercase();
        let place = Place { document, block, offset: span.range.start };
        // In a code block, only a command is an instruction; the rest is sample output or data.
        let is_instruction = match &block.kind {
            BlockKind::Code(language) => {
                span.kind == SpanKind::Line
                    && matches!(&**language, "sh" | "bash" | "shell" | "zsh" | "")
                    && guide
                        .calls
                        .iter()
                        .any(|mention| mention.place.line() == place.line() && mention.call.words.len() > 1)
            }
            _ => true,
        };
        // A server has accounts too.
        let is_remote = |line: &str| {
            line.contains(found.as_str())
                && regex!(r"(?i)\b(ssh|scp|rsync|remot[eo]|server|vps|deploy\w*|production)\b").is_match(line)
        };
        let is_on_server = found.as_str().starts_with("/home/")
            && (document.text.lines().any(is_remote) || guide.file.path.contains("deploy"));
        let is_person =
            !NOBODY.split_whitespace().any(|nobody| nobody == user) && !is_placeholder(&user) && !is_on_server;
        if is_instruction && is_person && !place.is_example() && !place.is_negated() {
            lines.push(place.line());
        }
    }
    lines
}

fn problem(guide: &Guide, line: usize) -> Problem {
    let name = code(guide.name());
    INFO.problem("machine-path", guide.original, format!("{name} depends on a path in one person's home folder"))
        .cite(guide.file.quote(line, "", "This path exists on one machine"))
        .impact(if guide.is_eager() { 4 } else { 3 }, guide.file.when_loaded())
        .effort(1, "An edit to each cited line.")
        .action(ActionType::AddDocs, format!("Make the paths in {name} relative to the repository"), "Start them from the repository root, or move what is personal to an untracked file such as `CLAUDE.local.md`.")
}
