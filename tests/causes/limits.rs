//! A limit on how many problems are shown comes after acceptances and the baseline.

use serde_json::Value;

use crate::shop::{new_and_fixed, outline, shop};
use crate::support::{self, TestRepo, apex};

const TURNED_ON: &str = "rules.oversized-file.enabled = true\n";

fn work_on(repo: &TestRepo, names: &[&str], commits: usize) {
    for name in names {
        let code: String =
            (0..2000).map(|at| format!("{name}_{at} = 'a value that is long enough to fill a whole line'\n")).collect();
        repo.write(&format!("src/{name}.py"), format!("{code}# {}\n", repo.head()));
    }
    let files: Vec<String> = names.iter().map(|name| format!("src/{name}.py")).collect();
    (0..commits).for_each(|_| _ = repo.touch(&Vec::from_iter(files.iter().map(String::as_str))).commit("Work"));
}

/// Two of the three are shown. The first scan's findings are in `.apex/`.
fn three_large_files() -> (TestRepo, Value) {
    let repo = shop(&[("apex.toml", TURNED_ON)]);
    work_on(&repo, &["aaa", "bbb", "ccc"], 4);
    let findings = scan(&repo, &[]);
    (repo, findings)
}

fn scan(repo: &TestRepo, flags: &[&str]) -> Value {
    support::scan(repo.path(), &[&["--only", "source-code"], flags].concat())
}

fn shown(findings: &Value) -> Vec<String> {
    outline(findings).iter().filter_map(|line| Some(line.split_once("size:src/")?.1[..3].to_owned())).collect()
}

#[test]
fn what_is_left_out_is_counted_and_an_acceptance_makes_room_for_it() {
    let (repo, findings) = three_large_files();
    assert_eq!(shown(&findings), ["aaa", "bbb"]);
    assert_eq!(findings["left_out"][0]["keys"][0], "size:src/ccc.py");
    for format in ["text", "markdown"] {
        assert!(
            apex(repo.path(), &["merge", "--format", format]).stdout.contains("of their kind: 1 oversized"),
            "{format}"
        );
    }
    assert!(repo.read(".apex/report.html").contains("1 more, below worse"));

    repo.write("apex.toml", format!("{TURNED_ON}[[accept]]\nkey = 'size:src/aaa.py'\nreason = 'a table'\n"));
    let findings = scan(&repo, &["--baseline", ".apex"]);
    assert_eq!((shown(&findings), new_and_fixed(&findings)), (vec!["bbb".to_owned(), "ccc".to_owned()], [0, 0]));
}

#[test]
fn a_change_of_rank_makes_nothing_new_or_fixed() {
    let (repo, _) = three_large_files();
    work_on(&repo, &["ccc"], 3);
    let findings = scan(&repo, &["--baseline", ".apex"]);
    assert!(shown(&findings).contains(&"ccc".to_owned()));
    assert_eq!(new_and_fixed(&findings), [0, 0]);
    assert_eq!(findings["trend"][1]["since_previous"]["fixed"], serde_json::json!([]));
}

#[test]
fn a_new_problem_is_shown_and_fails_the_gate_whatever_its_rank() {
    let (repo, before) = three_large_files();
    repo.write(".apex/before.json", before.to_string());
    work_on(&repo, &["ddd"], 3);
    let findings = scan(&repo, &["--baseline", ".apex"]);
    assert_eq!((shown(&findings).last().unwrap().as_str(), new_and_fixed(&findings)), ("ddd", [1, 0]));

    assert_eq!(shown(&scan(&repo, &[])), ["aaa", "bbb"]);
    let diff = apex(repo.path(), &["diff", ".apex/before.json", ".apex", "--fail-on", "medium"]);
    assert!(diff.code == 1 && diff.stdout.contains("src/ddd.py"), "{}", diff.stdout);
}
