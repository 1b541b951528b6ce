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
