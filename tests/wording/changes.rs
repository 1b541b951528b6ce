use crate::depot::{CLIENT, append, check, depot, with_companions};
use crate::snapshot::snapshot;

#[test]
fn generated_edited() {
    let repo = depot();
    let one = check(append(&repo, CLIENT, "RETRIES = 3\n"), &[]);
    let second = repo.read(CLIENT);
    repo.write("api/admin.py", &second).commit("Generate more");
    let both = check(append(append(&repo, CLIENT, "A = 1\n"), "api/admin.py", "A = 1\n"), &[]);
    snapshot("generated-edited", &[one, both]);
}

#[test]
fn generator_not_run() {
    snapshot("generator-not-run", &[check(append(&depot(), "api/spec.yaml", "refunds: true\n"), &[])]);
}

#[test]
fn companion_left_out() {
    snapshot("companion-left-out", &[check(append(with_companions(&depot()), "app/orders.py", "tip = 1\n"), &[])]);
}
