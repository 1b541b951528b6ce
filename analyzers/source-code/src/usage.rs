//! Which source files import each of the repository's own definitions.

use std::collections::{BTreeMap, BTreeSet};

use apex_core::repo::{Files, Role};
use apex_core::source::{Definition, Import, SourceFile, Sources};
use apex_core::{path, regex};

/// An index file passes a name on, perhaps to another index file.
const MOST_REEXPORTS: usize = 3;

pub struct Api<'a> {
    pub file: &'a str,
    pub definition: &'a Definition,
    /// Each importing file, with the line of its import.
    pub importers: Vec<(&'a str, usize)>,
}

/// The imported definitions, most imported first. Tests neither define nor import here.
pub fn apis<'a>(files: &Files, sources: &'a Sources) -> Vec<Api<'a>> {
    let own: Vec<&SourceFile> =
        sources.all().iter().filter(|source| files.role(&source.path) == Some(Role::Source)).collect();
    let mut by_folder: BTreeMap<&str, Vec<&SourceFile>> = BTreeMap::new();
    own.iter().for_each(|source| by_folder.entry(path::parent(&source.path)).or_default().push(source));

    let mut apis: BTreeMap<(&str, &str), Api> = BTreeMap::new();
    for source in &own {
        let mut content = None;
        for import in source.imports.iter().filter(|import| source.inline_tests.is_none_or(|start| import.line < start))
        {
            let used = match import
                .target
                .as_deref()
                .and_then(|target| by_folder.get(target))
                .filter(|_| source.path.ends_with(".go"))
            {
                Some(package) => in_package(
                    content.get_or_insert_with(|| files.text(&source.path).unwrap_or_default()),
                    import,
                    package,
                ),
                None => by_name(sources, import).into_iter().collect(),
            };
            for (file, definition) in
                used.into_iter().filter(|(file, _)| *file != source.path && files.role(file) == Some(Role::Source))
            {
                let api =
                    apis.entry((file, &definition.name)).or_insert(Api { file, definition, importers: Vec::new() });
                api.importers.push((&source.path, import.line));
                api.importers.dedup_by_key(|(importer, _)| *importer);
            }
        }
    }
    let mut apis: Vec<Api> = apis.into_values().collect();
    apis.sort_by_key(|api| std::cmp::Reverse(api.importers.len()));
    apis
}

/// The definition of `name`, unless overloads make it ambiguous.
fn only_definition<'a>(source: &'a SourceFile, name: &str) -> Option<(&'a str, &'a Definition)> {
    let mut named = source.definitions.iter().filter(|found| found.is_top_level && found.name == name);
    named.next().filter(|_| named.next().is_none()).map(|definition| (source.path.as_str(), definition))
}

fn by_name<'a>(sources: &'a Sources, import: &Import) -> Option<(&'a str, &'a Definition)> {
    // In Rust, `use a::b` may mean an item of `a` that shares its name with the module `b`.
    let name = import.name.as_deref().filter(|name| {
        !import.target.as_deref().is_some_and(|target| path::ends_with(target, &format!("{name}.rs")))
    })?;
    let passed_on = |source: &&'a SourceFile| {
        sources.get(source.imports.iter().find(|next| next.name.as_deref() == Some(name))?.target.as_deref()?)
    };
    std::iter::successors(sources.get(import.target.as_deref()?), passed_on)
        .take(MOST_REEXPORTS)
        .find_map(|source| only_definition(source, name))
}

/// Go imports a whole package, and names its members where it uses them.
fn in_package<'a>(content: &str, import: &Import, package: &[&'a SourceFile]) -> Vec<(&'a str, &'a Definition)> {
    let qualified = regex!(r"(?-u)\b([a-z]\w*)\.([A-Z]\w*)").captures_iter(content).map(|found| found.extract::<2>().1);
    let names: BTreeSet<&str> =
        qualified.filter(|[qualifier, _]| *qualifier == path::name(&import.module)).map(|[_, name]| name).collect();
    let defined = |name| {
        let mut found = package.iter().filter_map(|source| only_definition(source, name));
        found.next().filter(|_| found.next().is_none())
    };
    names.into_iter().filter_map(defined).collect()
}
