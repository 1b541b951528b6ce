//! Which findings cite each path.

use std::collections::BTreeMap;

use apex_model::{Evidence, Finding, Findings};

/// For each file or folder that findings cite, those findings.
pub type Citations<'a> = BTreeMap<&'a str, Vec<&'a Finding>>;

pub fn cited_paths(finding: &Finding) -> Vec<&str> {
    let mut paths: Vec<&str> = finding.evidence.iter().filter_map(Evidence::place).map(|(path, _)| path).collect();
    paths.sort_unstable();
    paths.dedup();
    paths
}

pub fn citations(findings: &Findings) -> Citations<'_> {
    let mut citations = Citations::new();
    for finding in findings.in_order() {
        cited_paths(finding).into_iter().for_each(|path| citations.entry(path).or_default().push(finding));
    }
    citations
}
