use crate::shop::{scan, shop, workflow};
use crate::snapshot::snapshot;

#[test]
fn hidden_prerequisite() {
    let database = "    services:\n      db:\n        image: postgres:16\n";
    let with_steps = |steps| scan(&shop(&[(".github/workflows/ci.yml", &workflow(database, steps))]));
    snapshot("hidden-prerequisite", &[with_steps(&["make test"]), with_steps(&["buf generate", "make test"])]);
}

#[test]
fn undocumented_env_var() {
    let repo = shop(&[("billing.py", "key = os.environ['BILLING_KEY']\n")]);
    let one = scan(&repo);
    snapshot("undocumented-env-var", &[one, scan(repo.write("mail.py", "host = os.environ['MAIL_HOST']\n"))]);
}
