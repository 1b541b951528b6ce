use super::*;

const PACKAGE: (&str, &str) =
    ("package.json", r#"{"scripts": {"tokens:build": "node bin/tokens.mjs", "gen:api": "node bin/api.mjs"}}"#);
const TOKENS: (&str, &str) = ("app/tokens.css", "/* Generated file, do not edit.\n * Build: npm run tokens:build */\n");

fn unmentioned(output: (&str, &str), files: &[(&str, &str)], guide: &str) -> Vec<String> {
    let programs = [("bin/tokens.mjs", ""), ("bin/api.mjs", "writeFileSync('api/spec.json', spec)\n")];
    let repo = TestRepo::with(&[files, &programs, &[PACKAGE, output, ("AGENTS.md", guide)]].concat());
    subjects(repo.touch(&[output.0]).commit("Refresh"), "generator-unmentioned")
}

#[test]
fn an_output_is_known_by_its_header_or_by_the_program_that_writes_it() {
    assert_eq!(unmentioned(TOKENS, &[], "Be brief."), ["app/tokens.css"]);
    assert_eq!(unmentioned(("api/spec.json", "{}"), &[], "Be brief."), ["api/spec.json"]);
}

#[test]
fn a_generator_that_a_guide_a_hook_or_a_bot_runs_needs_no_mention() {
    assert_eq!(unmentioned(TOKENS, &[], "Run `pnpm tokens:build`."), NONE);
    assert_eq!(unmentioned(TOKENS, &[(".husky/pre-commit", "npm run tokens:build")], "Be brief."), NONE);
    let nightly = "on: schedule\njobs:\n  a:\n    steps:\n      - run: npm run tokens:build\n";
    assert_eq!(unmentioned(TOKENS, &[(CI, nightly)], "Be brief."), NONE);
}
