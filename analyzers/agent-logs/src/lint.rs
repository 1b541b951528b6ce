//! Reads linters' complaints from their output.

use std::sync::{LazyLock, OnceLock};

use apex_model::pattern::ascii;
use apex_model::{Regex, RegexSet, regex};

/// A sign of each linter's output, and its pattern, which is large and so compiled only once the sign shows.
/// Each pattern has the groups `rule` and `message`. One with neither `file` nor `class` stands below its file's name.
const FORMS: &[(&str, &str)] = &[
    // Pylint
    (r": [CRWEF][0-9]{4}: ", r"(?<file>FILE):\d+:\d+: [CRWEF]\d{4}: (?<message>.+) \((?<rule>[a-z-]+)\)$"),
    // Ruff's concise form, and Flake8
    (r"[0-9]: [A-Z]+[0-9]{3}", r"(?<file>FILE):\d+:\d+: (?<rule>[A-Z]{1,5}\d{3,4}) (?:\[\*\] )?(?<message>.+)$"),
    // Ruff, which in preview gives a rule's name in place of its code
    (
        r"--> [!-~]+\.py",
        r"LINE(?<rule>[A-Z]{1,5}\d{3,4}|[a-z]+(?:-[a-z0-9]+)+):? (?:\[\*\] )?(?<message>.+)\nLINE--> (?<file>FILE):\d+",
    ),
    // RuboCop
    (
        r": [CWE]: ",
        r"(?<file>FILE):\d+:\d+: [CWE]: (?:\[Correctable\] )?(?<rule>[A-Z][A-Za-z]+/[A-Za-z/]+): (?<message>.+)$",
    ),
    // Oxlint's form for agents
    (
        r"[0-9]: (?:error|warning) [a-z0-9-]+\(",
        r"(?<file>FILE):\d+:\d+: (?:error|(?<warning>warning)) (?<rule>[a-z0-9-]+\([a-z0-9/-]+\)): (?<message>.+?)(?: help: .*)?$",
    ),
    // ktlint under Spotless
    (r" ktlint\(", r"(?<file>FILE):L\d+(?:-\d+)? ktlint\((?<rule>[a-z:-]+)\) (?<message>.+)$"),
    // mypy
    (r"\.pyi?:[0-9:]+ error: ", r"(?<file>FILE):\d+(?::\d+)?: error: (?<message>.+?)  \[(?<rule>[a-z-]+)\]$"),
    // golangci-lint, staticcheck and ktlint
    (
        r"[a-z0-9]\)$",
        r"(?<file>FILE):\d+(?::\d+)?:? (?<message>.+) \((?<rule>[a-z][a-z0-9_]+|S[AT]?\d{4}|[a-z]+:[a-z-]+)\)$",
    ),
    // Checkstyle and detekt
    (
        r"[A-Za-z]\]$",
        r"(?<warning>\[WARN\] )?(?<file>FILE):\d+(?::\d+)?:? (?<message>.+?) +\[(?<rule>[A-Z][A-Za-z]+)\]$",
    ),
    // Checkstyle under Maven
    (r"\] \([a-z]+\) ", r"(?<file>FILE):\[\d+(?:,\d+)?\] \([a-z]+\) (?<rule>[A-Z][A-Za-z]+): (?<message>.+)$"),
    // Error Prone
    (
        r"\.java:",
        r"(?<file>FILE):(?:\d+: (?:error|(?<warning>warning)):|\[\d+,\d+\]) \[(?<rule>[A-Z][A-Za-z]+)\] (?<message>.+)$",
    ),
    // PMD
    (r":\t", r"(?<file>FILE):\d+:\t(?<rule>[A-Z][A-Za-z]+):\t(?<message>.+)$"),
    // PMD under Maven
    (r"PMD Failure: ", r"PMD Failure: (?<class>[\w.]+)[\w$]*:\d+ Rule:(?<rule>\w+) Priority:\d (?<message>.+)$"),
    // Biome
    (
        r" lint/",
        r"(?<file>FILE):\d+:\d+ lint/(?<rule>[a-z0-9]+/[A-Za-z]+).*\n(?:LINE\n)?LINE(?:[×✖]|(?<warning>[!⚠iℹ])) (?<message>.*)$",
    ),
    // Oxlint
    (
        r"╭─\[|,-\[",
        r"LINE(?:[×x]|(?<warning>[!⚠])) (?<rule>[a-z0-9-]+\([a-z0-9/-]+\)): (?<message>.+)\nLINE(?:╭─|,-)\[(?<file>FILE):\d+",
    ),
    // Pyright, which puts the rule after the last line of a message
    (
        r"\(report",
        r"(?<file>FILE):\d+:\d+ - error: (?<message>.+?)(?:\n[ \u{a0}]{3}.+?)*? \((?<rule>report[A-Za-z]+)\)$",
    ),
    // Clippy
    (
        r"rust-clippy",
        r"^(?:error|(?<warning>warning)): (?<message>.+)\n *--> (?<file>FILE):\d+.*\n(?:[ 0-9.].*\n)+? *= help: .*rust-clippy/[^# ]+#/?(?<rule>[a-z_0-9]+)",
    ),
    // ESLint and Stylelint
    (
        r"[0-9]:[0-9]+  +(?:error|Error:|✖|warning|Warning:|⚠)",
        r"LINE\d+:\d+ +(?:error|Error:|✖|(?<warning>warning|Warning:|⚠)) +(?<message>.+?)  +(?<rule>@?[a-z][a-z0-9/-]+)$",
    ),
];

/// Web frameworks put brackets in the names of routes, as in `app/(shop)/[id]/page.tsx`.
const FILE: &str = r"[\w./\\@+$-][\w./\\@+$()\[\]-]*\.[a-z]{1,6}";
/// The start of a line, with the label that Turborepo, pnpm or mise puts before a task's output.
const LINE: &str = r"^(?:[!-~]+: |[!-~]+ [!-~]+: |\[[!-~]+\] )?? *";

/// These say that code is broken or half written, and no line in a guide prevents that.
const UNFINISHED: &str = "typecheck unused E999 F821 F401 F841 invalid-syntax undefined-name unused-variable no-undef \
    no-unused-vars unused-import undefined-variable import-error syntax-error no-member noUnusedImports noUnusedVariables \
    arg-type attr-defined name-defined return-value call-arg union-attr import-not-found call-overload assignment index \
    operator misc return override syntax list-item dict-item typeddict-item valid-type reportUndefinedVariable \
    reportMissingImports reportAttributeAccessIssue reportArgumentType reportCallIssue reportAssignmentType reportReturnType \
    reportIndexIssue reportOperatorIssue reportGeneralTypeIssues UnusedImports no-unused-imports";

/// The way to pass the rules that new code breaks most, where the linter's own message does not say it.
const ADVICE: &[(&str, &str)] = &[
    ("errcheck", "handle every returned error, also in tests"),
    ("wrapcheck", "wrap errors from other packages: `fmt.Errorf(\"doing x: %w\", err)`"),
    ("errorlint", "compare errors with `errors.Is` or `errors.As`, and wrap them with `%w`"),
    ("nilerr", "do not return nil after a failed call; if that is meant, add `//nolint:nilerr // reason`"),
    ("ireturn", "return concrete types, not interfaces"),
    ("goconst", "give a string that is used three times a constant"),
    ("noctx", "use the variants that take a context, such as `exec.CommandContext`"),
    ("perfsprint", "use `errors.New`, `strconv` or `+` where `fmt` has nothing to format"),
    ("usetesting", "in tests use `t.TempDir`, `t.Setenv`, `t.Chdir` and `t.Context`"),
    ("unparam", "remove parameters and results that never vary or are never used"),
    ("forcetypeassert", "check type assertions: `v, ok := x.(T)`"),
    ("E501 line-too-long max-len LineLength MaxLineLength max-line-length", "keep lines within the configured length"),
    (
        "B904 raise-missing-from raise-without-from-inside-except",
        "inside `except`, raise with `from err` or `from None`",
    ),
    ("E402 PLC0415 import-outside-toplevel", "put imports at the top of the file"),
    ("E722 BLE001 broad-exception-caught TooGenericExceptionCaught", "catch specific exceptions"),
    ("G004 logging-fstring-interpolation", "pass values to a logger as arguments, not in an f-string"),
    ("no-untyped-def ANN001 ANN201", "annotate every function's parameters and result, also in tests"),
    ("no-explicit-any noExplicitAny", "do not use `any`; use `unknown` or a real type, also in tests"),
    ("no-floating-promises", "await every promise, or mark it with `void`"),
    ("no-non-null-assertion noNonNullAssertion", "check for null, and do not assert with `!`"),
    ("consistent-type-imports useImportType", "import types with `import type`"),
    ("exhaustive-deps useExhaustiveDependencies", "list everything that a hook uses in its dependencies"),
    ("uninlined_format_args", "name variables inside format strings: `format!(\"{x}\")`"),
    ("collapsible_if", "join nested `if`s with `&&`"),
    ("unwrap_used expect_used", "return errors with `?`, and do not unwrap"),
    ("MagicNumber mnd", "give numbers named constants"),
    ("WildcardImport AvoidStarImport no-wildcard-imports", "import each name, and never `*`"),
];

pub struct Complaint<'a> {
    /// With the inner rule of a linter that bundles many, as in `gosec/G304`.
    pub rule: String,
    pub file: String,
    pub message: &'a str,
    /// It fails a run only where the linter is told to be strict.
    pub is_warning: bool,
}

/// Warnings are left out where there are errors.
pub fn complaints(output: &str) -> Vec<Complaint<'_>> {
    static SIGNS: LazyLock<RegexSet> = LazyLock::new(|| {
        RegexSet::new(FORMS.iter().map(|(sign, _)| format!("(?mR){sign}"))).expect("valid built-in patterns")
    });
    static PATTERNS: [OnceLock<Regex>; FORMS.len()] = [const { OnceLock::new() }; FORMS.len()];
    let compiled = |at: usize| {
        PATTERNS[at].get_or_init(|| ascii(&format!("(?mR){}", FORMS[at].1.replace("FILE", FILE).replace("LINE", LINE))))
    };
    let mut found: Vec<Complaint> = Vec::new();
    if !regex!(r":[\[L]?[0-9]").is_match(output) {
        return found;
    }
    // One output comes from one linter as a rule, and the forms overlap: the first that fits is taken.
    let Some(pattern) = SIGNS.matches(output).into_iter().map(compiled).find(|pattern| pattern.is_match(output)) else {
        return found;
    };
    for complaint in pattern.captures_iter(output) {
        let group = |name: &str| complaint.name(name).map(|found| found.as_str());
        let above = || output[..complaint.get_match().start()].lines().rev().find_map(file_heading);
        let of_class = group("class").map(|class| format!("{}.java", class.replace('.', "/")));
        let Some(file) = of_class.or_else(|| group("file").or_else(above).map(str::to_owned)) else { continue };
        let message = group("message").unwrap_or("");
        let inner = regex!(r"^([A-Z]{1,2}[0-9]{3,4}|[a-z]+(?:-[a-z]+)+|[a-z]+[A-Z][A-Za-z]+): ").captures(message);
        let rule = inner.map_or(complaint["rule"].to_owned(), |inner| format!("{}/{}", &complaint["rule"], &inner[1]));
        found.push(Complaint { rule, file, message, is_warning: group("warning").is_some() });
    }
    let has_errors = found.iter().any(|complaint| !complaint.is_warning);
    found.retain(|complaint| !(has_errors && complaint.is_warning));
    found
}

/// The file that a line names, if that is all it does.
fn file_heading(line: &str) -> Option<&str> {
    static HEADING: LazyLock<Regex> =
        LazyLock::new(|| ascii(&format!(r"{LINE}((?:[A-Za-z]:)?[^ \t:]*\.[a-z]{{1,6}})$")));
    HEADING.captures(line.trim_end()).map(|found| found.extract::<1>().1[0])
}

/// A rule's own name, without its plugin or group.
pub fn short_name(rule: &str) -> &str {
    rule.trim_end_matches(')').rsplit(['/', ':', '(']).next().unwrap_or(rule)
}

pub fn is_about_unfinished_code(rule: &str) -> bool {
    UNFINISHED.split_whitespace().any(|known| known == short_name(rule))
}

pub fn advice(rule: &str) -> Option<&'static str> {
    ADVICE.iter().find(|(rules, _)| rules.split(' ').any(|known| known == short_name(rule))).map(|(_, advice)| *advice)
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_linters_form_gives_its_file_and_rule_and_marks_a_warning() {
        for (output, expected) in [
            ("[lint] a/b.go:6:1: Error return value is not checked (errcheck)", "a/b.go errcheck"),
            ("a.go:6:1: G304: Potential file inclusion (gosec)", "a.go gosec/G304"),
            ("a.py:1:0: C0114: Missing module docstring (missing-module-docstring)", "a.py missing-module-docstring"),
            ("a.py:3:89: E501 Line too long (99 > 88)", "a.py E501"),
            ("B904 Within an `except` clause, raise with from\n  --> src/a.py:9:5\n   |", "src/a.py B904"),
            ("a.py:4: error: Function is missing a type annotation  [no-untyped-def]", "a.py no-untyped-def"),
            ("  /r/a.py:4:2 - error: \"x\" is private (reportPrivateUsage)", "/r/a.py reportPrivateUsage"),
            (
                "\n/r/a.ts\n  3:9  error  Unexpected any  @typescript-eslint/no-explicit-any\n",
                "/r/a.ts @typescript-eslint/no-explicit-any",
            ),
            (
                "./app/a.tsx\n3:9  Error: Do not use img.  @next/next/no-img-element",
                "./app/a.tsx @next/next/no-img-element",
            ),
            ("a.ts:3:9 lint/suspicious/noExplicitAny ━━━━\n\n  × Unexpected any.", "a.ts suspicious/noExplicitAny"),
            ("  × eslint(no-debugger): Not allowed\n   ╭─[src/a.js:5:1]", "src/a.js eslint(no-debugger)"),
            (
                "error: this `if` can be collapsed\n --> src/a.rs:2:5\n  |\n  = help: visit https://rust-lang.github.io/rust-clippy/master/index.html#collapsible_if",
                "src/a.rs collapsible_if",
            ),
            (
                "[ant:checkstyle] [ERROR] /r/A.java:3:1: Missing a Javadoc comment. [JavadocMethod]",
                "/r/A.java JavadocMethod",
            ),
            ("[WARNING] src/A.java:[3,1] (sizes) LineLength: Line is too long.", "src/A.java LineLength"),
            ("/r/A.java:9: error: [NullAway] dereferenced expression is @Nullable", "/r/A.java NullAway"),
            ("/r/A.java:9:\tSystemPrintln:\tUsage of System.out", "/r/A.java SystemPrintln"),
            ("/r/A.kt:7:20: This expression contains a magic number. [MagicNumber]", "/r/A.kt MagicNumber"),
            ("/r/A.kt:1:1: Wildcard import (standard:no-wildcard-imports)", "/r/A.kt standard:no-wildcard-imports"),
            ("a.rb:1:1: C: [Correctable] Style/StringLiterals: Prefer single quotes.", "a.rb Style/StringLiterals"),
            ("line-too-long: Line too long (99 > 88)\n --> src/a.py:5:9\n  |", "src/a.py line-too-long"),
            ("a.py:7: error: Incompatible types in assignment  [assignment]", "a.py assignment"),
            (
                "/r/a.py\n  /r/a.py:7:10 - error: Type \"str\" is not assignable\n  \u{a0}\u{a0}\"str\" is no \"int\" (reportAssignmentType)",
                "/r/a.py reportAssignmentType",
            ),
            (
                "\n/r/[id].js\n  1:1  error    Unexpected var  no-var\n  2:7  warning  Expected '==='  eqeqeq\n",
                "/r/[id].js no-var",
            ),
            ("web:lint: /r/a.js\nweb:lint:   2:7  warning  Expected '==='  eqeqeq", "/r/a.js eqeqeq?"),
            ("apps/web lint: /r/a.js\napps/web lint:   1:1  error  Unexpected var  no-var", "/r/a.js no-var"),
            (
                "app/(shop)/[id].ts:1:30 lint/style/noNonNullAssertion  FIXABLE  ━━━\n\n  ! Forbidden non-null assertion.\n  ",
                "app/(shop)/[id].ts style/noNonNullAssertion?",
            ),
            ("  ! eslint(no-debugger): Not allowed\n   ,-[src/[id].js:2:15]", "src/[id].js eslint(no-debugger)?"),
            ("a.js:2:15: error jsx-a11y(alt-text): Missing `alt` help: Add it", "a.js jsx-a11y(alt-text)"),
            (
                "error: unused variable: `z`\n --> a.rs:2:9\n  |\n\nerror: writing `&Vec`\n --> b.rs:1:31\n  |\n1 | fn f(v: &Vec<u8>) {\n  |\n  = help: for further information visit https://rust-lang.github.io/rust-clippy/rust-1.95.0/index.html#ptr_arg",
                "b.rs ptr_arg",
            ),
            ("[ant:checkstyle] [WARN] /r/A.java:10: Wrong level. [Indentation]", "/r/A.java Indentation?"),
            (
                "[WARNING] PMD Failure: shop.Cart$Line:8 Rule:UseUtilityClass Priority:3 It has a constructor.",
                "shop/Cart.java UseUtilityClass",
            ),
            (
                "  src/A.kt:L1 ktlint(standard:no-wildcard-imports) Wildcard import",
                "src/A.kt standard:no-wildcard-imports",
            ),
            ("/r/A.kt:3:1 Wildcard import (cannot be auto-corrected)", ""),
            ("unformatted: File would be reformatted\n --> src/a.py:7:1", ""),
            ("error[E0425]: cannot find value `x`\n --> src/a.rs:2:5\n  |\n", ""),
            ("src/a.ts(3,9): error TS2322: Type 'string' is not assignable", ""),
            ("a.go:6:1: undefined: total", ""),
        ] {
            let shown = |found: super::Complaint| {
                format!("{} {}{}", found.file, found.rule, if found.is_warning { "?" } else { "" })
            };
            let found = super::complaints(output).into_iter().map(shown);
            assert_eq!(Vec::from_iter(found).join("; "), expected, "{output}");
        }
    }
}
