//! The layout of docs/reference/architecture.md: who may import whom.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use apex_files::formats::{self, entries};
use apex_model::regex;

/// Each may use only those before it.
const LAYERS: [&str; 9] =
    ["model", "meaning", "files", "history", "syntax", "commands", "guides", "sessions", "workspace"];

fn folders_in(name: &str) -> Vec<PathBuf> {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name).read_dir().unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn a_crate_uses_only_the_layers_below_it() {
    for folder in [folders_in("crates"), folders_in("analyzers")].concat() {
        let manifest = formats::toml(&std::fs::read_to_string(folder.join("Cargo.toml")).unwrap()).unwrap();
        let name = folder.file_name().unwrap().to_str().unwrap();
        let below =
            if name == "diagnose" { 1 } else { LAYERS.iter().position(|own| *own == name).unwrap_or(LAYERS.len()) };
        for used in entries(&manifest["dependencies"]).filter_map(|(used, _)| used.strip_prefix("apex-")) {
            assert!(LAYERS[..below].contains(&used), "{name} uses {used}");
        }
    }
}

/// The text of each module below `folder`, without the modules inside it, by its path.
fn modules(folder: &Path, path: &[String], found: &mut BTreeMap<Vec<String>, String>) {
    for file in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let name = file.file_stem().unwrap().to_str().unwrap();
        let own = if matches!(name, "mod" | "lib") { path.to_vec() } else { [path, &[name.to_owned()]].concat() };
        if file.is_dir() {
            modules(&file, &own, found);
        } else {
            let text = std::fs::read_to_string(&file).unwrap();
            found.insert(own, regex!(r"mod \w+ \{").split(&text).next().unwrap().to_owned());
        }
    }
}

/// The modules whose items `module` names. A parent also imports the children that it names.
fn imports<'a>(module: &[String], all: &'a BTreeMap<Vec<String>, String>) -> BTreeSet<&'a Vec<String>> {
    let mut found = BTreeSet::new();
    for named in regex!(r"(?:^|[^\w:$])((?:\w+::)+)(?:\{([^}]*)\}|(\w+|\*))").captures_iter(&all[module]) {
        let start: Vec<&str> = named[1].split("::").filter(|part| !part.is_empty()).collect();
        let (base, skipped) = match start[0] {
            "crate" => (&[][..], 1),
            "super" => (&module[..module.len() - 1], 1),
            child if all.contains_key(&[module, &[child.to_owned()]].concat()) => (module, 0),
            _ => continue,
        };
        for last in named.get(2).or(named.get(3)).unwrap().as_str().split(',').filter(|last| !last.trim().is_empty()) {
            let rest = start[skipped..].iter().copied().chain(last.trim().split("::")).map(str::to_owned);
            let full: Vec<String> = base.iter().cloned().chain(rest).collect();
            // An exported macro is named from the root, wherever it is written.
            if full == ["regex"] {
                continue;
            }
            found.extend((0..=full.len()).rev().find_map(|length| Some(all.get_key_value(&full[..length])?.0)));
        }
    }
    found.retain(|other| *other != module);
    found
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let root = PathBuf::from(env!("CARGO_MANIFEST_DIR"));
    for folder in [folders_in("crates"), folders_in("analyzers"), vec![root]].concat() {
        let mut all = BTreeMap::new();
        modules(&folder.join("src"), &[], &mut all);
        let mut left: BTreeMap<_, _> = all.keys().map(|module| (module, imports(module, &all))).collect();
        // What remains when every module without imports, or without importers, is taken away is a circle.
        while let Some(end) = left.iter().find_map(|(module, used)| {
            let is_end =
                used.iter().all(|other| !left.contains_key(other)) || left.values().all(|used| !used.contains(module));
            is_end.then_some(*module)
        }) {
            left.remove(end);
        }
        assert!(left.is_empty(), "in {}: {:?}", folder.display(), left.keys());
    }
}
