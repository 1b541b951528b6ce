//! Which source files import each of the repository's own definitions.

use apex_files::{Files, Role};
use apex_model::path;
use apex_syntax::{Definition, Import, SourceFile, Sources};
use foldhash::{HashMap, HashMapExt};

/// An index file passes a name on, perhaps to another index file.
const MOST_REEXPORTS: usize = 3;
/// No rule cares for a name that fewer files import.
const FEWEST_IMPORTERS: usize = 5;

/// A name that many files import, known from their imports alone.
pub struct Imported<'a> {
    pub name: &'a str,
    /// The file that it is taken from, or the files of a Go package.
    homes: Vec<&'a SourceFile>,
    /// Each importing file, with the line of its import.
    pub importers: Vec<(&'a str, usize)>,
}

pub struct Api<'a> {
    pub file: &'a str,
    pub definition: &'a Definition,
    pub importers: Vec<(&'a str, usize)>,
}

/// Most imported first. Tests neither define nor import here.
pub fn imported(sources: &Sources) -> Vec<Imported<'_>> {
    let own = || sources.all().iter().filter(|source| source.role == Role::Source);
    let mut importers: HashMap<(&str, &str), Vec<(&str, usize)>> = HashMap::new();
    for source in own() {
        for import in source.outline.imports.iter().filter(|import| source.is_product(import.line)) {
            let in_package = import
                .target
                .iter()
                .flat_map(|package| import.members.iter().map(|name| (package.as_str(), name.as_str())));
            for used in in_package.chain(origin(sources, import)).filter(|(home, _)| *home != source.path) {
                let importers = importers.entry(used).or_default();
                importers.extend(
                    importers.last().is_none_or(|last| last.0 != source.path).then_some((&*source.path, import.line)),
                );
            }
        }
    }
    let mut popular =
        Vec::from_iter(importers.into_iter().filter(|(_, importers)| importers.len() >= FEWEST_IMPORTERS));
    popular.sort_by_key(|(used, importers)| (std::cmp::Reverse(importers.len()), *used));

    let mut by_home: HashMap<&str, Vec<&SourceFile>> = HashMap::new();
    for source in own() {
        let home = if source.path.ends_with(".go") { path::parent(&source.path) } else { &source.path };
        by_home.entry(home).or_default().push(source);
    }
    let describe = |((home, name), importers)| Some(Imported { name, homes: by_home.get(home)?.clone(), importers });
    popular.into_iter().filter_map(describe).collect()
}

impl<'a> Imported<'a> {
    /// Its definition, unless overloads make that ambiguous. Only the files that are `worth_parsing` are searched.
    pub fn api(&self, files: &Files, worth_parsing: impl Fn(&SourceFile) -> bool) -> Option<Api<'a>> {
        let homes = self.homes.iter().filter(|source| worth_parsing(source));
        let defined = homes
            .flat_map(|source| source.definitions(files).iter().map(|definition| (source.path.as_str(), definition)));
        let mut named = defined.filter(|(_, found)| found.is_top_level && found.name == self.name);
        let (file, definition) = named.next().filter(|_| named.next().is_none())?;
        Some(Api { file, definition, importers: self.importers.clone() })
    }
}

/// The file that an imported name comes from in the end, and that name.
fn origin<'a>(sources: &'a Sources, import: &'a Import) -> Option<(&'a str, &'a str)> {
    let (name, target) = (import.name.as_deref()?, import.target.as_deref()?);
    // In Rust, `use a::b` may mean an item of `a` that shares its name with the module `b`.
    if target.strip_suffix(".rs").is_some_and(|module| path::ends_with(module, name)) {
        return None;
    }
    let passed_on = |source: &&'a SourceFile| {
        sources.get(source.outline.imports.iter().find(|next| next.name.as_deref() == Some(name))?.target.as_deref()?)
    };
    let home = std::iter::successors(sources.get(target), passed_on).take(MOST_REEXPORTS).last()?;
    Some((&home.path, name))
}
