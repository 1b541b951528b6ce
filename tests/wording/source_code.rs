use serde_json::Value;

use crate::snapshot::{scan_aloud, snapshot};
use crate::support::TestRepo;

fn scan(repo: &TestRepo) -> Value {
    scan_aloud(repo, "source-code")
}

fn scan_files(files: &[(&str, &str)]) -> Value {
    scan(&TestRepo::with(files))
}

/// Problems of structure are shown only in a file that is worked on.
fn scan_busy(code: &str) -> Value {
    let repo = TestRepo::with(&[("app.py", code)]);
    scan((0..2).fold(&repo, |repo, _| repo.touch(&["app.py"]).commit("Extend")))
}

/// A Python module of small functions.
fn functions(prefix: &str, count: usize) -> String {
    (0..count).map(|index| format!("def {prefix}_{index}(x):\n    return x\n")).collect()
}

/// Long functions without comments or types, which ten files import.
fn scan_core(names: &[&str]) -> Value {
    let body = "    order += 1\n".repeat(30);
    let repo = TestRepo::new();
    repo.write("app/core.py", String::from_iter(names.iter().map(|name| format!("def {name}(order):\n{body}"))));
    repo.write("app/typed.py", "def total(order: int) -> int:\n    return order\n");
    let import = format!("from app.core import {}\n", names.join(", "));
    (0..10).for_each(|index| _ = repo.write(&format!("app/user{index}.py"), &import));
    scan(repo.commit("Start"))
}

#[test]
fn no_test_loop() {
    snapshot("no-test-loop", &[scan_files(&[("app.py", &functions("step", 10))])]);
}

#[test]
fn no_static_check() {
    snapshot("no-static-check", &[scan_files(&[("app.py", &functions("step", 10))])]);
}

#[test]
fn untested_area() {
    let repo = TestRepo::with(&[("export/csv.py", &functions("export", 10)), ("tests/test_other.py", "")]);
    (0..10).for_each(|_| _ = repo.touch(&["export/csv.py"]).commit("Extend"));
    snapshot("untested-area", &[scan(&repo)]);
}

#[test]
fn unpinned_environment() {
    let app = r#"{"private": true, "scripts": {"start": "node ."}, "dependencies": {"koa": "*"}}"#;
    snapshot("unpinned-environment", &[scan_files(&[("package.json", app)])]);
}

#[test]
fn competing_tools() {
    let files = [("package.json", "{}"), ("yarn.lock", "x"), ("package-lock.json", "{}")];
    snapshot("competing-tools", &[scan_files(&files)]);
}

#[test]
fn deprecated_in_use() {
    let caller = "import { fetchUser, fetchCart } from './api';\nfetchUser();\nfetchCart();\n";
    let repo = TestRepo::new();
    (0..5).for_each(|index| _ = repo.write(&format!("app/user{index}.ts"), caller));
    let api = "/** @deprecated Use `loadUser`. */\nexport function fetchUser() {}\n\n";
    let one = scan(repo.write("app/api.ts", api).commit("Start"));
    repo.write("app/api.ts", api.to_owned() + &api.replace("User", "Cart"));
    snapshot("deprecated-in-use", &[one, scan(&repo)]);
}

#[test]
fn look_alike_files() {
    let (auth, cart) = (functions("check", 40), functions("price", 40));
    let files = [("auth.py", &*auth), ("auth_old.py", &auth), ("cart.py", &cart), ("cart_old.py", &cart)];
    snapshot("look-alike-files", &[scan_files(&files[..2]), scan_files(&files)]);
}

#[test]
fn stale_contributor_docs() {
    let readme = "# Shop\n## Development\nRun `./scripts/setup.sh`.\nThen run `make seed`.\n";
    let repo = TestRepo::with(&[("README.md", readme), ("scripts/setup.sh", "x"), ("Makefile", "seed:\n")]);
    let one = scan(repo.remove("scripts").commit("Drop the script"));
    snapshot("stale-contributor-docs", &[one, scan(repo.write("Makefile", "all:\n").commit("Drop the target"))]);
}

#[test]
fn generated_unguarded() {
    let makefile = "schema:\n\tgo run . > schema.json\nroutes:\n\tgo run ./routes > routes.json\n";
    let files = [("Makefile", makefile), ("schema.json", "{}"), ("routes.json", "{}")];
    snapshot("generated-unguarded", &[scan_files(&files[..2]), scan_files(&files)]);
}

#[test]
fn search_noise() {
    snapshot("search-noise", &[scan_files(&[("public/js/app.min.js", &"var a=1;".repeat(70_000))])]);
}

#[test]
fn oversized_file() {
    snapshot("oversized-file", &[scan_busy(&functions("operation", 4000))]);
}

#[test]
fn complex_function() {
    let branches = "    if x:\n        if x:\n            pass\n".repeat(60);
    let code = format!("{}def route(x):\n{branches}", functions("step", 10));
    snapshot("complex-function", &[scan_busy(&code)]);
}

#[test]
fn undocumented_core() {
    snapshot("undocumented-core", &[scan_core(&["settle"]), scan_core(&["settle", "refund"])]);
}

#[test]
fn type_gaps() {
    snapshot("type-gaps", &[scan_core(&["settle"]), scan_core(&["settle", "refund"])]);
}
