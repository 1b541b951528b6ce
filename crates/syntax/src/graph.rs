//! Resolves imports to the repository's own files, by convention and without running any tool.

use std::sync::Mutex;

use apex_files::{Files, Kind};
use apex_model::{path, regex};
use foldhash::HashMap;

use crate::language::ImportStyle;
use crate::outline::Import;
use crate::source_file::SourceFile;

/// What an import may leave off a path.
const ENDINGS: [&str; 13] = [
    "",
    ".ts",
    ".tsx",
    ".js",
    ".jsx",
    ".mjs",
    ".mts",
    ".cjs",
    ".rb",
    "/index.ts",
    "/index.tsx",
    "/index.js",
    "/index.jsx",
];

/// Going through this many namesakes costs less than remembering the answer.
const FEW_NAMESAKES: usize = 16;

/// Which of the files that end with a path an import can mean.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Among {
    All,
    /// `import json` does not mean some package's own `json.py`.
    TopLevelModules,
}

/// A folder, and the end of a path.
type Search = (String, String, Among);

pub struct Resolver<'a> {
    files: &'a Files,
    /// The name by which each Go module, crate and npm package is imported, and its folder.
    roots: HashMap<String, &'a str>,
    /// The answers of [`Self::nearest`] for folders with many namesakes, which every importer would else go through.
    crowded: Mutex<HashMap<Search, Option<&'a String>>>,
}

impl<'a> Resolver<'a> {
    pub fn new(files: &'a Files) -> Self {
        let parse = |manifest: &str| match path::name(manifest) {
            "go.mod" => Some(regex!(r"(?m)^module\s+(\S+)").captures(&files.text(manifest)?)?[1].to_owned()),
            "Cargo.toml" => Some(files.data(manifest)["package"]["name"].as_str()?.replace('-', "_")),
            _ => Some(files.data(manifest)["name"].as_str()?.to_owned()),
        };
        let mut roots = HashMap::default();
        for manifest in ["go.mod", "Cargo.toml", "package.json"].into_iter().flat_map(|name| files.own_named(name)) {
            let file = files.get(manifest).filter(|file| file.kind == Kind::Regular);
            if let Some(name) =
                file.and_then(|file| files.remember(file, ("package name", path::name(manifest)), || parse(manifest)))
            {
                roots.entry(name).or_insert(path::parent(manifest));
            }
        }
        Self { files, roots, crowded: Mutex::default() }
    }

    pub fn resolve_all(&self, source: &mut SourceFile) {
        let (file, style) = (source.path.as_str(), source.language.imports);
        // Only in Python does it matter which name is taken from a module.
        for alike in source.outline.imports.chunk_by_mut(|a, b| a.module == b.module && style != ImportStyle::Python) {
            let import = &alike[0];
            let target = match style {
                ImportStyle::Rust => self.rust(file, &import.module),
                ImportStyle::Python => self.python(file, import),
                ImportStyle::Path => self.by_path(file, &import.module),
                ImportStyle::GoPackage => self.in_root(&import.module).filter(|folder| self.files.is_folder(folder)),
                ImportStyle::Namespace => self.namespace(file, &import.module),
            };
            for import in alike {
                import.target.clone_from(&target);
                if style == ImportStyle::Namespace {
                    import.name = import.module.rsplit(['.', '\\']).next().map(str::to_owned);
                }
            }
        }
    }

    fn first_file(&self, base: &str, endings: &[&str]) -> Option<String> {
        let mut file = String::with_capacity(base.len() + 16) + base;
        let exists = |ending: &&&str| {
            file.replace_range(base.len().., ending);
            self.files.get(&file).is_some()
        };
        endings.iter().find(exists).map(|_| file)
    }

    /// Of the files that end with `tail`, the one nearest to `importer`.
    fn nearest(&self, importer: &str, tail: &str, among: Among) -> Option<String> {
        let candidates = Some(self.files.namesakes(tail)).filter(|candidates| !candidates.is_empty())?;
        let is_in_package =
            |found: &str| self.files.get(&format!("{}__init__.py", &found[..found.len() - tail.len()])).is_some();
        let fits = |found: &&String| {
            path::ends_with(found, tail)
                && self.files.get(found).is_some()
                && (among == Among::All || !is_in_package(found))
        };
        let shortest_in = |folder: &str| {
            let inside = path::range_under(candidates, folder, String::as_str);
            let search = || inside.iter().rev().filter(fits).min_by_key(|found| found.len());
            match (inside.len() > FEW_NAMESAKES).then(|| self.crowded.lock()) {
                Some(Ok(mut known)) => *known.entry((folder.to_owned(), tail.to_owned(), among)).or_insert_with(search),
                _ => search(),
            }
        };
        path::ancestors(importer).find_map(shortest_in).cloned()
    }

    fn in_root(&self, module: &str) -> Option<String> {
        let (name, folder) = path::upwards(module).find_map(|name| Some((name, self.roots.get(name)?)))?;
        path::join(folder, path::below(module, name)?)
    }

    fn by_path(&self, file: &str, module: &str) -> Option<String> {
        // TypeScript imports `a.ts` as `a.js`.
        let bare = module.strip_suffix(".js").or(module.strip_suffix(".mjs")).unwrap_or(module);
        let is_script =
            !matches!(path::extension(file), "rb" | "c" | "h" | "cc" | "cpp" | "cxx" | "hh" | "hpp" | "hxx");
        let beside = || self.first_file(&path::join(path::parent(file), bare)?, &ENDINGS);
        let anywhere =
            |tail: &str| ENDINGS.iter().find_map(|ending| self.nearest(file, &format!("{tail}{ending}"), Among::All));
        match bare.strip_prefix(['@', '~', '#', '$']).and_then(|rest| rest.strip_prefix('/')) {
            Some(aliased) => anywhere(aliased),
            None if bare.starts_with('.') => beside(),
            None if is_script => self.in_root(bare).map(|inside| self.first_file(&inside, &ENDINGS).unwrap_or(inside)),
            None => beside().or_else(|| anywhere(bare)),
        }
    }

    fn python(&self, file: &str, import: &Import) -> Option<String> {
        let dotted = import.module.trim_start_matches('.');
        let climbs = import.module.len() - dotted.len();
        let module = dotted.replace('.', "/");
        let submodule = import.name.as_ref().map(|name| path::child(&module, name));
        submodule.into_iter().chain([module]).find_map(|module| {
            if climbs > 0 {
                let base = path::ancestors(file).nth(climbs - 1)?;
                return self.first_file(&path::join(base, &module)?, &[".py", "/__init__.py"]);
            }
            [".py", "/__init__.py"]
                .iter()
                .find_map(|ending| self.nearest(file, &format!("{module}{ending}"), Among::TopLevelModules))
        })
    }

    fn rust(&self, file: &str, used: &str) -> Option<String> {
        let is_root = matches!(path::name(file), "mod.rs" | "lib.rs" | "main.rs");
        let mut base = if is_root { path::parent(file) } else { path::without_extension(file) }.to_owned();
        let mut found = None;
        for (index, segment) in used.split("::").enumerate() {
            let other_crate = || self.roots.get(segment).filter(|_| index == 0);
            base = match segment {
                "crate" => path::ancestors(file).find(|folder| path::name(folder) == "src")?.to_owned(),
                "self" => base,
                "super" => path::parent(&base).to_owned(),
                _ => other_crate().map_or_else(|| path::child(&base, segment), |folder| path::child(folder, "src")),
            };
            match self.first_file(&base, &[".rs", "/mod.rs", "/lib.rs", "/main.rs"]) {
                Some(module) => found = Some(module),
                None if segment == "crate" => {}
                None => break,
            }
        }
        found
    }

    fn namespace(&self, file: &str, qualified: &str) -> Option<String> {
        let segments: Vec<&str> = qualified.split(['.', '\\']).collect();
        let extensions = if file.ends_with(".kt") || file.ends_with(".java") {
            vec!["java", "kt"]
        } else {
            vec![path::extension(file)]
        };
        // The last segment may be a member, and the first a prefix that no folder mirrors.
        let tails = [0, 1].into_iter().flat_map(|end| [0, 1].map(|start| segments.get(start..segments.len() - end)));
        let mut tails = tails.flatten().filter(|tail| tail.len() > 1);
        tails.find_map(|tail| {
            extensions.iter().find_map(|end| self.nearest(file, &format!("{}.{end}", tail.join("/")), Among::All))
        })
    }
}
