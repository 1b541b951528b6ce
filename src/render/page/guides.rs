//! Each guide with its claims. A false one leads to the finding that cites its line.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use apex_model::claim::{ClaimCounts, GuideClaims, StoredClaim, Verdict};
use apex_model::{Evidence, Findings};
use serde::Serialize;

use super::permalinks;

#[derive(Serialize)]
pub struct Guide<'a> {
    path: &'a str,
    counts: ClaimCounts,
    link: Option<String>,
    /// Each with the id of its finding.
    claims: Vec<(&'a StoredClaim, Option<&'a str>)>,
    not_listed: usize,
}

/// Those with the most false claims come first.
pub fn all<'a>(findings: &'a Findings) -> Vec<Guide<'a>> {
    let mut citing: BTreeMap<_, Vec<(&str, &Evidence)>> = BTreeMap::new();
    for finding in &findings.findings {
        for evidence in &finding.evidence {
            citing.entry(evidence.place()).or_default().push((&finding.id, evidence));
        }
    }
    let finding_of = |path: &'a str, claim: &StoredClaim| {
        // One line can make several claims, with a finding each.
        let on_line = citing.get(&Some((path, Some(claim.line)))).filter(|_| claim.verdict == Verdict::False)?;
        let is_about_it = |cited: &Evidence| cited.subject.as_ref() == Some(&claim.subject);
        on_line.iter().find(|(_, cited)| is_about_it(cited)).or(on_line.first()).map(|(id, _)| *id)
    };
    let guide = |GuideClaims { path, counts, claims }: &'a GuideClaims| Guide {
        path,
        counts: *counts,
        link: permalinks::of(&Evidence::file(path, ""), &findings.metadata.scan),
        claims: claims.iter().map(|claim| (claim, finding_of(path, claim))).collect(),
        not_listed: counts.total().saturating_sub(claims.len()),
    };
    let mut guides: Vec<Guide> = findings.guides.iter().map(guide).collect();
    guides.sort_by_key(|guide| Reverse((guide.counts.are_false, guide.counts.total())));
    guides
}
