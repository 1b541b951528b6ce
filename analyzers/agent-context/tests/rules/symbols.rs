use super::*;

#[test]
fn a_dead_name_is_listed_in_every_place_of_every_guide() {
    let skill = "---\ndescription: Bills\n---\nAsk PriceBook first.\n\n```python\nbook = PriceBook\n```\n";
    let repo = TestRepo::with(&[
        ("AGENTS.md", "Use `PriceBook`.\n\nPriceBook is cached.\n"),
        ("prices.py", "class PriceBook: pass\n"),
        ("app.py", ""),
    ]);
    repo.remove("prices.py").commit("Drop the book").write(".claude/skills/bill/SKILL.md", skill).commit("Add a skill");
    let in_skill = [4, 7].map(|line| format!(".claude/skills/bill/SKILL.md:{line}"));
    assert_eq!(places(&repo, "stale-symbol"), [&*in_skill[0], &in_skill[1], "AGENTS.md:1", "AGENTS.md:3"]);
}

#[test]
fn a_removal_that_is_not_committed_is_proof_too() {
    let repo = TestRepo::with(&[("AGENTS.md", "Call `load_prices()`."), ("prices.py", "def load_prices(): pass\n")]);
    assert_eq!(subjects(repo.write("prices.py", "def read_prices(): pass\n"), "stale-symbol"), ["load_prices"]);
}

#[test]
fn an_indented_macro_is_a_definition_and_no_comment() {
    let repo = TestRepo::with(&[("AGENTS.md", "Use `max_depth`."), ("a.c", "#if A\n# define max_depth 3\n#endif\n")]);
    assert_eq!(subjects(repo.write("a.c", "int a;\n").commit("Drop the limit"), "stale-symbol"), ["max_depth"]);
}

#[test]
fn a_member_is_missing_only_from_an_owner_that_inherits_nothing() {
    let guide = "Call `Cart.add_coupon()`.";
    assert_eq!(with_guide(&[("cart.py", "class Cart:\n    pass\n")], guide, "stale-symbol"), ["add_coupon"]);
    assert_eq!(with_guide(&[("cart.py", "class Cart(Model):\n    pass\n")], guide, "stale-symbol"), NONE);
    assert_eq!(with_guide(&[("cart.py", "")], guide, "stale-symbol"), NONE);
}

#[test]
fn a_sample_may_import_only_what_the_module_has() {
    let sample = |module: &str| format!("```ts\nimport {{ toSchedule }} from '{module}'\n```\n");
    let files = [("src/utils/time.ts", "export const now = 1\n")];
    assert_eq!(with_guide(&files, &sample("@/utils/time"), "stale-symbol"), ["toSchedule"]);
    assert_eq!(with_guide(&files, &sample("date-library"), "stale-symbol"), NONE);
}

#[test]
fn a_name_that_no_code_has_is_dead_in_a_list_of_real_ones() {
    let files = [("services.py", "class CartService: pass\nclass MailService: pass\n")];
    let list = "- `CartService`: carts\n- `MailService`: mail\n";
    assert_eq!(with_guide(&files, &format!("{list}- `TaxService`: tax\n"), "stale-symbol"), ["TaxService"]);
    assert_eq!(with_guide(&files, &format!("{list}- `ThreadPool`: from the standard library\n"), "stale-symbol"), NONE);
    assert_eq!(with_guide(&files, "Ask `TaxService`.", "stale-symbol"), NONE);
}

#[test]
fn a_sample_may_call_what_another_sample_defines() {
    let guide = "```js\nfunction cleanBlocks() {}\n```\n\n```js\nshow(cleanBlocks())\n```\n";
    let repo = TestRepo::with(&[("AGENTS.md", guide), ("ui.js", "function cleanBlocks() {}\n")]);
    assert_eq!(subjects(repo.write("ui.js", "").commit("Drop it"), "stale-symbol"), NONE);
}

#[test]
fn a_comment_does_not_keep_a_name_alive_and_an_account_of_the_past_is_no_claim() {
    let after = |guide, rest| {
        let repo = TestRepo::with(&[("AGENTS.md", guide), ("prices.py", "def load_prices(): pass\n")]);
        subjects(repo.write("prices.py", rest).commit("Rework"), "stale-symbol")
    };
    assert_eq!(after("Call `load_prices()`.", "# Faster than load_prices\n"), ["load_prices"]);
    assert_eq!(after("Call `load_prices()`.", "from lib import load_prices\n"), NONE);
    assert_eq!(after("It called `load_prices()` each time. That was removed.", ""), NONE);
}

#[test]
fn a_symbol_is_in_the_wrong_file_only_if_that_file_lacks_it() {
    let with = |cart| {
        with_guide(
            &[("src/cart.py", cart), ("src/tax.py", "def add_tax(): pass\n")],
            "See `add_tax()` in `src/cart.py`.",
            "stale-symbol",
        )
    };
    assert_eq!(with(""), ["add_tax"]);
    assert_eq!(with("from tax import add_tax\n"), NONE);
}

#[test]
fn a_librarys_name_and_a_name_of_any_sample_are_not_the_repositorys() {
    let guide = "```ts\nimport { DropMessage } from '@chat/core'\nnew DropMessage()\nfetchData()\n```\n\nUse the `create_file` tool.\n";
    let code = "class DropMessage {}\nfunction fetchData() {}\nfunction create_file() {}\n";
    let repo = TestRepo::with(&[("AGENTS.md", guide), ("a.ts", code)]);
    assert_eq!(subjects(repo.write("a.ts", "").commit("Drop them"), "stale-symbol"), NONE);
}

#[test]
fn a_class_that_no_code_has_is_dead_in_a_guide_of_real_names() {
    let names: Vec<String> = (0..8).map(|number| format!("load_part{number}")).collect();
    let guide =
        names.iter().map(|name| format!("Call `{name}`.\n\n")).collect::<String>() + "`OrderTaxService` rounds up.";
    assert_eq!(with_guide(&[("a.py", &names.join("\n"))], &guide, "stale-symbol"), ["OrderTaxService"]);
    assert_eq!(with_guide(&[("a.py", "")], &guide, "stale-symbol"), NONE);
}

#[test]
fn a_list_of_a_librarys_names_proves_nothing() {
    let guide = "Use `parseAsText`, `parseAsDate` or `parseAsFlag`.";
    assert_eq!(
        with_guide(&[("a.ts", "import { parseAsText, parseAsDate } from 'params'\n")], guide, "stale-symbol"),
        NONE
    );
}
