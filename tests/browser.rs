//! Runs the page's tests in a real browser, where there is one.

mod tools;

use std::path::Path;
use std::process::Command;

#[test]
fn the_page_works_in_a_browser() {
    let tests = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/browser");
    let browser = ["chromium", "chromium-browser", "google-chrome"].into_iter().find_map(tools::find);
    let (Some(browser), Some(node), true) = (browser, tools::find("node"), tests.join("node_modules").is_dir()) else {
        return tools::skip("the browser tests: they need Chromium, Node and `npm ci --prefix tests/browser`");
    };
    let mut run = Command::new(node);
    run.args(["--test", "--test-reporter=spec", "page.test.mjs"]).current_dir(tests);
    assert!(run.env("APEX", env!("CARGO_BIN_EXE_apex")).env("CHROMIUM", browser).status().unwrap().success());
}
