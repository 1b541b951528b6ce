//! The rules' own descriptions: as a list, and one by one.

use apex_model::rule::RuleInfo;
use apex_model::words::slug;

use super::detail::fill;
use super::style::{BOLD, DIM};

/// Each rule, with the name of its analyzer.
type Rules<'a> = &'a [(&'static str, &'static RuleInfo)];

pub fn list(rules: Rules) -> String {
    let mut text = String::new();
    for of_analyzer in rules.chunk_by(|a, b| a.0 == b.0) {
        text += &format!("{BOLD}{}{BOLD:#}\n", of_analyzer[0].0);
        text.extend(
            of_analyzer.iter().map(|(_, rule)| {
                format!("  {:28} {DIM}{}{DIM:#}  {}\n", rule.id, slug(rule.subcategory), rule.summary)
            }),
        );
        text.push('\n');
    }
    text + "`apex rules ID` explains one.\n"
}

pub fn explain(analyzer: &str, rule: &RuleInfo, width: usize) -> String {
    let paragraphs = [
        format!("Fires when: {}", rule.summary),
        format!("Why it matters: {}", rule.why),
        format!("Example: {}", rule.example),
    ];
    let body = paragraphs.map(|paragraph| fill(&paragraph, "", width)).join("\n\n");
    format!(
        "{BOLD}{}{BOLD:#} · {analyzer} · {} {}\n\n{body}\n",
        rule.id,
        slug(rule.subcategory),
        rule.subcategory.label()
    )
}
