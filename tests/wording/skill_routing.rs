use serde_json::Value;

use crate::skills::{AUDIT, Audit, shop, skill};
use crate::snapshot::snapshot;
use crate::support::{TestRepo, scan};

fn scan_skills(skills: &[(&str, &str)]) -> Value {
    let repo = TestRepo::new();
    skills.iter().for_each(|(name, description)| skill(&repo, &format!(".claude/skills/{name}"), description));
    scan(repo.path(), &["--only", "skill-routing"])
}

fn scan_audit(fill: impl Fn(&Audit) -> &Audit) -> Value {
    let repo = shop();
    fill(&Audit::create(repo.path()));
    scan(repo.path(), &["--only", "skill-routing", "--audit", AUDIT])
}

#[test]
fn skill_collision() {
    let skills = [
        ("bill", "Create and run customer invoice exports"),
        ("export", "Run an export of customer invoices"),
        ("invoice", "Run the customer invoice export"),
    ];
    snapshot("skill-collision", &[scan_skills(&skills[..2]), scan_skills(&skills)]);
}

#[test]
fn skill_unroutable() {
    let skills = [("aid", "Helps with various things"), ("bill", "TODO")];
    snapshot("skill-unroutable", &[scan_skills(&skills[..1]), scan_skills(&skills)]);
}

#[test]
fn skill_gap() {
    snapshot("skill-gap", &[scan_audit(|audit| audit.ask(3, "resize photos", &[], None))]);
}

#[test]
fn unused_shortlist() {
    let findings =
        scan_audit(|audit| audit.ask(3, "sort order", &["refunds"], None).ask(1, "page", &["translate"], Some(1)));
    snapshot("unused-shortlist", &[findings]);
}

#[test]
fn degraded_routing() {
    let degrade = "UPDATE audit SET degraded_from = 'hybrid', degradation_reason = 'embedding_timeout'";
    snapshot("degraded-routing", &[scan_audit(|audit| audit.ask(6, "refund", &["refunds"], Some(1)).run(degrade))]);
}
