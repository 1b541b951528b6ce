//! What a commit set out to do, judged by its subject line.

use apex_model::regex;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Intent {
    /// Corrects the product's behaviour.
    Fix,
    Revert,
    /// Only satisfies a check: lint, formatting, types or CI.
    Fixup,
    Other,
}

pub fn of(subject: &str) -> Intent {
    let fixup = regex!(
        r"(?ix-u) ^(?:[a-z]+(?:\([ -(*-~]*\))?!?:\ *)?(?:
            (?:fix(?:es|ed|ing)?|resolve|address|satisfy|appease|apply|run)\ +(?:the\ |some\ |more\ |remaining\ |failing\ |cargo\ |a\ )?
            (?:ci|lint(?:er|ing|s)?|clippy|(?:go|rust)?fmt|gofumpt|format(?:ting|ter)?|prettier|eslint|biome|rubocop|pint|spotless(?:apply)?|golangci(?:-lint)?|mypy|pyright|typecheck(?:ing)?|type\ (?:errors?|checks?)|pre-commit)
            (?:\ +(?:errors?|issues?|warnings?|failures?|checks?|violations?|offenses|again|fix(?:es)?))?(?:\ +(?:in|on|for|after|from)\ [\ -~]*)?
          | (?:lint(?:ing)?|clippy|(?:cargo\ |go\ ?|rust)?fmt|format(?:ting)?|prettier|rubocop)(?:\ fix(?:es)?|\ code)?
        )[.!]?(?:\ \(\#[0-9]+\))?$"
    );
    let fix = regex!(r"(?i-u)\b(fix(e[sd])?|bug(fix)?|hotfix|regression|crash(es)?)\b");
    let not_behaviour = regex!(
        r"(?i-u)^(docs?|chore|ci|build|style|tests?|feat|refactor)\b|^fix\((docs?|ci|tests?|deps|lint)\)|\b(typos?|lint|spelling|formatting|fix(e[sd])? (the |flaky |failing )?(tests?|docs?|comments?))\b"
    );
    if regex!(r"(?i-u)^revert\b").is_match(subject) {
        Intent::Revert
    } else if fixup.is_match(subject.trim()) {
        Intent::Fixup
    } else if fix.is_match(subject) && !not_behaviour.is_match(subject) {
        Intent::Fix
    } else {
        Intent::Other
    }
}

pub fn is_release(subject: &str) -> bool {
    regex!(r"(?i)^(\w+(\([^)]*\))?!?: )?(release|bump (the )?version|bump to|prepare (for )?(release|v?[0-9])|version packages|v?[0-9]+\.[0-9]+)|^\w+\((deps|release)").is_match(subject)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_change_of_behaviour_is_a_fix() {
        for (subject, intent) in [
            ("fix(ui): keep the cursor on resize", Intent::Fix),
            ("Fix format of negative amounts", Intent::Fix),
            ("chore: fix lint errors", Intent::Fixup),
            ("cargo fmt", Intent::Fixup),
            ("docs: fix the install steps", Intent::Other),
            ("feat: add a --fix flag", Intent::Other),
            ("Add a prefix option", Intent::Other),
            ("Revert \"Add a cache\"", Intent::Revert),
        ] {
            assert_eq!(of(subject), intent, "{subject}");
        }
    }
}
