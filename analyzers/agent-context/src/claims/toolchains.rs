//! The toolchain versions that a repository pins.

use apex_files::Files;
use apex_model::text;

pub struct Toolchain {
    pub name: &'static str,
    /// How prose spells it, as a pattern.
    pub spelling: &'static str,
    /// How many parts of a version tell releases apart.
    pub parts: usize,
    /// A file's name, a pattern whose group is the version in it, and whether that is only a minimum.
    pins: &'static [(&'static str, &'static str, bool)],
}

const WHOLE_FILE: &str = r"\A\s*(?:v|ruby-)?([0-9][0-9.]*)";

const JAVA: &str = r"(?:JavaVersion\.VERSION_|jvmToolchain\(|JavaLanguageVersion\.of\()([0-9]{2})";
const MIN_SDK: &str = r#"minSdk(?:Version)?[ =("]+([0-9]+)"#;
const TARGET_SDK: &str = r#"targetSdk(?:Version)?[ =("]+([0-9]+)"#;

#[rustfmt::skip]
pub const TOOLCHAINS: &[Toolchain] = &[
    Toolchain { name: "Node", spelling: r"node(?:\.?js)?", parts: 1, pins: &[(".nvmrc", WHOLE_FILE, false), (".node-version", WHOLE_FILE, false), ("package.json", r#""node"\s*:\s*"[>=^~v ]*([0-9][0-9.]*)"#, true)] },
    Toolchain { name: "pnpm", spelling: "pnpm", parts: 1, pins: &[("package.json", r#""packageManager"\s*:\s*"pnpm@([0-9.]+)"#, false), ("package.json", r#""pnpm"\s*:\s*"[>=^~ ]*([0-9][0-9.]*)"#, true)] },
    Toolchain { name: "Python", spelling: "python", parts: 2, pins: &[(".python-version", WHOLE_FILE, false), ("pyproject.toml", r#"(?m)^(?:requires-)?python\s*=\s*["'][>=^~ ]*([0-9][0-9.]*)"#, true)] },
    Toolchain { name: "Go", spelling: "go(?:lang)?", parts: 2, pins: &[("go.mod", r"(?m)^go ([0-9.]+)", true)] },
    Toolchain { name: "Rust", spelling: "rust|msrv", parts: 2, pins: &[("rust-toolchain.toml", r#"channel\s*=\s*"([0-9.]+)"#, false), ("Cargo.toml", r#"(?m)^rust-version\s*=\s*"([0-9.]+)"#, true)] },
    Toolchain { name: "Ruby", spelling: "ruby", parts: 2, pins: &[(".ruby-version", WHOLE_FILE, false)] },
    Toolchain { name: "PHP", spelling: "php", parts: 2, pins: &[("composer.json", r#""php"\s*:\s*"[>=^~ ]*([0-9][0-9.]*)"#, true)] },
    Toolchain { name: "Java", spelling: "jdk|java", parts: 1, pins: &[(".java-version", WHOLE_FILE, false), ("build.gradle.kts", JAVA, false), ("build.gradle", JAVA, false), ("pom.xml", r"<(?:java\.version|maven\.compiler\.release)>([0-9]{2})<", false)] },
    Toolchain { name: "Kotlin", spelling: "kotlin", parts: 2, pins: &[("libs.versions.toml", r#"(?m)^kotlin(?:Version)? *= *"([0-9.]+)"#, false)] },
    Toolchain { name: "minSdk", spelling: r"min(?:imum)? ?sdk(?:Version)?", parts: 1, pins: &[("build.gradle.kts", MIN_SDK, false), ("build.gradle", MIN_SDK, false), ("libs.versions.toml", MIN_SDK, false)] },
    Toolchain { name: "targetSdk", spelling: r"target ?sdk(?:Version)?", parts: 1, pins: &[("build.gradle.kts", TARGET_SDK, false), ("build.gradle", TARGET_SDK, false), ("libs.versions.toml", TARGET_SDK, false)] },
    Toolchain { name: ".NET", spelling: r"\.net(?: sdk)?", parts: 1, pins: &[("global.json", r#""version"\s*:\s*"([0-9.]+)"#, true)] },
];

pub struct Pin {
    pub file: String,
    pub line: usize,
    pub written: String,
    pub version: Vec<u32>,
    pub is_minimum: bool,
}

impl Toolchain {
    /// `None` when `written` has too few parts to compare.
    pub fn version(&self, written: &str) -> Option<Vec<u32>> {
        Some(written.split('.').map_while(|part| part.parse().ok()).take(self.parts).collect())
            .filter(|parts: &Vec<u32>| parts.len() == self.parts)
    }

    pub fn pins(&self, files: &Files) -> Vec<Pin> {
        let by_manager = format!(r#"(?mi)^(?:{})(?: *=)? *["']?([0-9][0-9.]*)"#, self.spelling);
        let managers = [".tool-versions", "mise.toml", ".mise.toml"].map(|name| (name, by_manager.as_str(), false));
        let mut pins = Vec::new();
        for (name, pattern, is_minimum) in self.pins.iter().copied().chain(managers) {
            let compiled = std::cell::LazyCell::new(|| apex_model::pattern::built_in(pattern));
            let find = |content: &str| {
                let found = compiled.captures(content)?.get(1)?;
                Some((text::line_at(content, found.start()), found.as_str().to_owned()))
            };
            pins.extend(files.own_named(name).filter_map(|file| {
                let (line, written) = files.ask(file, ("pin", pattern), find)??;
                Some(Pin { file: file.to_owned(), line, version: self.version(&written)?, written, is_minimum })
            }));
        }
        pins
    }
}
