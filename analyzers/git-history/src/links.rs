//! Whether a reader of one file would be led to the other.

use apex_model::{path, regex, text};
use apex_syntax::{Definition, DefinitionKind};

use crate::facts::Facts;

/// Names that many unrelated files have.
const GENERIC_STEMS: [&str; 10] =
    ["index", "main", "mod", "lib", "__init__", "types", "utils", "config", "app", "readme"];
/// Shorter names turn up in unrelated code by chance.
const SHORTEST_NAME: usize = 5;

pub fn are_linked(facts: &Facts, a: &str, b: &str) -> bool {
    share_a_name(a, b)
        || refers_to(facts, a, b)
        || refers_to(facts, b, a)
        || is_stated(facts, a, b)
        || feeds_a_generator(facts, a)
        || feeds_a_generator(facts, b)
}

/// A guide that says what to generate after a change to a file explains whatever changes with it.
fn feeds_a_generator(facts: &Facts, file: &str) -> bool {
    let naming = facts.context.reachable().filter(|guide| text::has_word(guide.text(), path::name(file)));
    let mut lines = naming.flat_map(|guide| guide.text().lines());
    lines.any(|line| text::has_word(line, path::name(file)) && regex!(r"(?i)generat|codegen").is_match(line))
}

/// A guide may name the two files, or their two folders, or ask that all the files in one folder be kept alike.
fn is_stated(facts: &Facts, a: &str, b: &str) -> bool {
    let folders = [a, b].map(|file| format!("{}/", path::name(path::parent(file))));
    let asks_for_parity = regex!(
        r"(?i)\b(consistent(ly)?|parity|in sync|mirror)\b.{0,60}\b(all|every|across|other)\b|\b(all|every|across)\b.{0,60}\b(consistent(ly)?|parity|in sync)\b"
    );
    let shared = path::common_folder([a, b]);
    labels(a).iter().zip(labels(b)).any(|(a, b)| facts.context.relates(a, &b))
        || folders[0] != folders[1]
            && folders.iter().all(|folder| folder.len() > 1)
            && facts.context.relates(&folders[0], &folders[1])
        || !shared.is_empty()
            && facts
                .context
                .instructions()
                .any(|guide| guide.folder() == shared && asks_for_parity.is_match(guide.text()))
}

/// How a guide might name the file: by its name, or by the type that it holds.
fn labels(file: &str) -> [String; 2] {
    let capitalised =
        |word: &str| word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect::<String>();
    let as_type: String = path::stem(file).split(['_', '-']).map(capitalised).collect();
    [path::name(file).to_owned(), as_type]
}

/// `cart.ts` and `cart.css`, `Cart.php` and `cart.blade.php`, or one name in two folders.
fn share_a_name(a: &str, b: &str) -> bool {
    let plain = |file| path::stem(file).to_lowercase().replace(['-', '_'], "");
    // `config.de.ts` and `configFr.ts` are plainly translations of one file.
    let untranslated =
        |file| regex!(r"([._-][a-z]{2}([_-][A-Za-z]{2})?|([A-Z][a-z]){1,2})(\.\w+)$").replace(file, "$4");
    // `orders_controller.rb` and `views/orders/show.erb` are tied by their framework.
    let names_folder = |file: &str, other: &str| {
        let resource = regex!(r"(?i)_?(controller|component|helper|mailer)$").replace(path::stem(file), "");
        resource != path::stem(file) && resource.eq_ignore_ascii_case(path::name(path::parent(other)))
    };
    untranslated(a) == untranslated(b)
        || names_folder(a, b)
        || names_folder(b, a)
        || plain(a) == plain(b)
            && (path::name(a) == path::name(b)
                || path::parent(a) == path::parent(b)
                || !GENERIC_STEMS.contains(&path::stem(a)))
}

pub fn refers_to(facts: &Facts, from: &str, to: &str) -> bool {
    let content = facts.files.text(from).unwrap_or_default();
    let targets = || {
        facts
            .sources
            .get(from)
            .into_iter()
            .flat_map(|source| &source.outline.imports)
            .filter_map(|import| import.target.as_deref())
    };
    let stem = path::stem(to);
    let is_distinctive =
        stem.contains(['-', '_']) && !GENERIC_STEMS.contains(&stem) || stem.chars().skip(1).any(char::is_uppercase);
    targets().any(|target| target == to)
        || text::has_word(&content, path::name(to))
        || is_distinctive && text::has_word(&content, stem)
        || facts.sources.get(to).is_some_and(|other| {
            // Within a package or Swift module, or through its index file, code uses another file's names with no import of that file.
            let is_visible = path::parent(from) == path::parent(to)
                || [from, to].iter().all(|file| file.ends_with(".swift"))
                || targets().any(|target| {
                    path::is_within(to, if path::extension(target).is_empty() { target } else { path::parent(target) })
                });
            facts.sources.get(from).is_some_and(|own| {
                uses_a_name_of(&content, || own.definitions(facts.files), other.definitions(facts.files), is_visible)
            })
        })
}

fn uses_a_name_of<'a>(
    content: &str,
    own: impl Fn() -> &'a [Definition],
    other: &[Definition],
    is_visible: bool,
) -> bool {
    let defines = |name: &str| own().iter().any(|found| found.name == name);
    let mut names = other.iter().filter(|found| {
        found.name.len() >= SHORTEST_NAME
            && (is_visible || found.kind == DefinitionKind::Type && found.name.len() >= 2 * SHORTEST_NAME)
    });
    // After a dot, a plain word such as `Close` is as likely to be some other type's method.
    let is_used = |name: &str| {
        let is_plain = !name.contains('_') && !name.chars().skip(1).any(char::is_uppercase);
        text::find_word(content, name).any(|at| {
            let before = content[..at].rsplit('\n').next().unwrap_or("");
            let is_function = || other.iter().any(|found| found.name == name && found.kind == DefinitionKind::Function);
            let is_comment = before.trim_start().starts_with(['/', '#', '*']);
            !(is_comment || is_plain && before.ends_with('.') && is_function())
        })
    };
    names.any(|found| is_used(&found.name) && !defines(&found.name))
}
