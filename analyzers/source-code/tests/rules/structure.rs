use super::*;

#[test]
fn only_a_large_source_file_is_oversized() {
    let large = functions(4000);
    let files =
        [("app.py", &*large), ("small.py", &functions(100)), ("tests/test_app.py", &large), ("api_pb2.py", &large)];
    let problems = TestRepo::with(&files).problems(&SourceCode, "oversized-file");
    assert_eq!(problems.iter().map(|problem| problem.weigh_by.as_deref()).collect::<Vec<_>>(), [Some("app.py")]);
}

#[test]
fn nested_branches_are_complex_and_a_flat_list_is_not() {
    let function = |branch: &str| format!("{}def route(x):\n{}", functions(10), branch.repeat(60));
    assert_eq!(
        found(&[("app.py", &function("    if x:\n        if x:\n            pass\n"))], "complex-function"),
        ["app.py#route"]
    );
    assert_eq!(found(&[("app.py", &function("    if x:\n        pass\n"))], "complex-function"), NONE);
}

#[test]
fn the_most_imported_apis_need_docs_and_types() {
    let body = "    order += 1\n".repeat(30);
    let core = format!(
        "import os\ndef bare(order):\n{body}def kept(order: int):\n    \"\"\"Keeps it.\"\"\"\n{body}def rare(order):\n{body}"
    );
    let repo = TestRepo::with(&[("app/core.py", &core), ("app/__init__.py", "from .core import bare, kept, rare\n")]);
    with_importers(&repo, 10, "py", "from app import bare, kept\n");
    assert_eq!(subjects(&repo, "undocumented-core"), ["bare"]);
    assert_eq!(subjects(&repo, "type-gaps"), ["bare"]);
}

#[test]
fn history_makes_a_finding_only_of_a_huge_file_that_is_fixed_most() {
    let repo =
        TestRepo::with(&[("huge.py", &"# a comment\n".repeat(30_000)), ("large.py", &"# a comment\n".repeat(12_000))]);
    assert_eq!(speaks(&repo, "oversized-file"), [false, false]);
    (0..40).for_each(|_| _ = repo.touch(&["huge.py", "large.py"]).commit("Fix rounding"));
    assert_eq!(speaks(&repo, "oversized-file"), [true, true], "most changes touch them");
    repo.background(45);
    assert_eq!(speaks(&repo, "oversized-file"), [true, false]);
    assert_eq!(speaks(repo.touch(&["large.py"]).commit("Fix rounding"), "oversized-file"), [false, false]);
}

#[test]
fn a_large_file_is_measured_by_where_its_parts_end() {
    let function =
        |name: &str, lines: usize| format!("fn {name}() {{\n{}}}\n", "    call_something(1);\n".repeat(lines));
    let tests = |lines| format!("#[cfg(test)]\nmod tests {{\n{}}}\n", function("checks", lines));
    let advice = |code: String| {
        TestRepo::with(&[("lib.rs", &code)]).problems(&SourceCode, "oversized-file").remove(0).action.description
    };
    let split = advice(tests(50) + &function("most", 6000) + &function("rest", 10));
    assert!(split.ends_with("functions are `most` (6,002 lines) and `rest` (12 lines)."), "{split}");
    assert!(advice(function("half", 3000) + &tests(3000)).starts_with("They are 50% of its lines"));
}
