//! Which variables the code really requires.

use crate::shop::shop;
use crate::support::{of_rule, scan};

const READ: (&str, &str) = ("app.py", "key = os.environ['SHOP_KEY']\n");
const CHECK: (&str, &str) = ("app.ts", "if (!process.env.SHOP_KEY) throw new Error('Set SHOP_KEY');\n");

fn action(files: &[(&str, &str)]) -> Option<String> {
    let findings = scan(shop(files).path(), &["--only", "source-code"]);
    Some(of_rule(&findings, "undocumented-env-var").first()?["action"]["title"].as_str()?.to_owned())
}

#[test]
fn the_action_names_a_sample_file_only_if_there_is_one() {
    assert_eq!(action(&[CHECK]).unwrap(), "List `SHOP_KEY` in `AGENTS.md`");
    assert_eq!(action(&[READ, (".env.sample", "PORT=1")]).unwrap(), "List `SHOP_KEY` in `.env.sample`");
    assert!(action(&[("app.py", "SHOP_KEY = os.environ['SHOP_KEY']\n")]).is_some());
}

#[test]
fn a_variable_that_is_optional_or_set_by_the_program_is_not_required() {
    for files in [
        &[("app.ts", "const key = process.env.SHOP_KEY!;\n")][..],
        &[("app.py", "if paid:\n    key = os.environ['SHOP_KEY']\n")],
        &[CHECK, ("db.ts", "const key = env.SHOP_KEY ?? startDb();\n")],
        &[CHECK, ("boot.ts", "process.env.SHOP_KEY = make();\n")],
        &[CHECK, ("boot.ts", "spawn('app', { env: { SHOP_KEY: key } });\n")],
        &[READ, ("start.sh", "SHOP_KEY=$(make-key) python app.py\n")],
    ] {
        assert_eq!(action(files), None, "{files:?}");
    }
}
