//! The claims of the guides, as a list.

use anstyle::{AnsiColor, Style};
use apex_model::claim::{ClaimList, Verdict};
use apex_model::words::{count, slug};

use super::one_line;
use super::style::{BOLD, DIM};

pub fn text(ClaimList { claims, counts, .. }: &ClaimList) -> String {
    let mut text = String::new();
    for of_file in claims.chunk_by(|a, b| a.file == b.file) {
        text += &format!("{BOLD}{}{BOLD:#}\n", one_line(&of_file[0].file));
        for claim in of_file {
            let (style, verdict) = match claim.verdict {
                Verdict::True => (Style::new(), "true"),
                Verdict::False => (AnsiColor::Red.on_default().bold(), "false"),
                Verdict::NotCheckable => (DIM, "not checkable"),
            };
            let (kind, subject, reason) = (slug(claim.kind), one_line(&claim.subject), one_line(&claim.reason));
            text += &format!(
                "{:>5}  {style}{verdict:13}{style:#}  {kind:7}  {subject}  {DIM}{reason}{DIM:#}\n",
                claim.line
            );
        }
        text.push('\n');
    }
    format!("{text}{}: {counts}\n", count(claims.len(), "claim"))
}
