//! The files that follow from others: generated code, schemas, snapshots, recordings and translations.

use apex_files::{Files, Role, is_lockfile};
use apex_model::regex;

/// The folder of such files that `file` is in, or else itself if it is one.
pub fn home<'a>(files: &Files, file: &'a str) -> Option<&'a str> {
    let folder = regex!(r"(?i)^(.*?/)??(test[_-]?data|_*snapshots?_*|__[a-z]*snaps?__|cassettes|recordings|golden|_*generated_*|locales?|i18n|translations|dist)/").find(file);
    let is_derived = regex!(r"(?i)\.(snap|golden|pot?|api)$|(schema|openapi|swagger|definitions)[^/]*\.(json|ya?ml)$")
        .is_match(file)
        || files.role(file) == Some(Role::Generated) && !is_lockfile(file);
    folder.map(|folder| folder.as_str().trim_end_matches('/')).or(is_derived.then_some(file))
}

/// What a migration tool keeps, or a framework's files of strings.
pub fn is_kept_by_framework(file: &str) -> bool {
    regex!(r"(?i)(^|/)(migrations?|migrate|drizzle|lang|l10n|messages)/|journal\.json$|(^|/)db/(schema|structure)\.|(^|/)strings\.xml$|\.(resx|arb|xcstrings|strings)$").is_match(file)
}
