use apex_workspace::testing::TestRepo;

#[test]
fn edits_made_after_the_view_was_built_are_not_seen() {
    let repo = TestRepo::with(&[("committed.md", "first")]);
    let view = repo.write("new.md", "second").open();
    repo.write("committed.md", "changed later").write("new.md", "changed later");
    assert_eq!(["committed.md", "new.md"].map(|file| view.files.text(file).unwrap()), ["first", "second"]);
}
