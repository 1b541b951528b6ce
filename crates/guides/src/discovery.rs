//! Builds the catalogue: matches paths to places, applies agents' settings, then follows imports and links.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use apex_files::{Files, Kind, Role, Target, formats, has_generated_header};
use apex_model::{Agent, Reason, Skipped, path, regex};
use globset::{GlobBuilder, GlobSet};
use rayon::prelude::*;

use crate::catalogue::Catalogue;
use crate::context_file::ContextFile;
use crate::links;
use crate::load::{Category, Load, Obstacle, Origin, Trigger};
use crate::places::{CLAUDE_ENTRIES, FIRST_FOUND, GENERATORS, PLACES, PLUGIN_PARTS};
use crate::seen_paths::{SeenPath, is_in_agent_folder, seen_paths};
use crate::triggers::Decide;

const CODEX_DEFAULT_BUDGET: u64 = 32_768;
const CLAUDE_LARGEST_FILE: u64 = 4 << 20;
/// How many `@path` hops each agent inlines.
const IMPORT_HOPS: [(Agent, usize); 3] = [(Agent::ClaudeCode, 4), (Agent::GeminiCli, 5), (Agent::Amp, 1)];
/// A doc that a linked doc points to is still likely to be found; further ones are not.
const LINK_HOPS: usize = 2;

struct Discovery<'a> {
    files: &'a Files,
    found: BTreeMap<String, ContextFile>,
    /// Parsed, and not yet found.
    ahead: BTreeMap<String, ContextFile>,
    skipped: BTreeSet<Skipped>,
    claude_excludes: Vec<globset::GlobMatcher>,
}

/// Whether some agent looks for a file at this path.
pub fn is_in_a_place(file: &str) -> bool {
    may_be_placed(file) && place_globs().is_match(file)
}

/// Spares most files the globs: agents look at the root, in its hidden folders, and elsewhere only for Markdown.
fn may_be_placed(file: &str) -> bool {
    file.starts_with('.') || file.ends_with(".md") || file.ends_with(".mdc") || !file.contains('/')
}

pub fn discover(files: &Files) -> Catalogue {
    let claude = files.data(".claude/settings.json");
    let claude_excludes = formats::strings(&claude["claudeMdExcludes"]).filter_map(path::glob).collect();
    let mut discovery =
        Discovery { files, found: BTreeMap::new(), ahead: BTreeMap::new(), skipped: BTreeSet::new(), claude_excludes };
    let seen_paths = seen_paths(files, &mut discovery.skipped);
    let places_of = |seen: &str| files.cache().remember(("places", seen), || place_globs().matches(seen));
    let placed =
        seen_paths.iter().filter(|(seen, _)| may_be_placed(seen)).map(|(seen, real)| (&**seen, *real, places_of(seen)));
    let placed: Vec<_> = placed.filter(|(.., places)| !places.is_empty()).collect();
    discovery.read_ahead(placed.iter().map(|(_, real, _)| *real).chain(files.named("SKILL.md")));
    for (seen, real, places) in placed {
        for place in places.into_iter().map(|index| &PLACES[index]) {
            // A misplaced pattern also matches the files that are placed well, and those come first.
            let is_placed = |agent: &Agent| {
                discovery.found.get(real).is_some_and(|file| {
                    file.load(*agent).is_some() || file.obstacles.iter().any(|(other, _)| other == agent)
                })
            };
            if matches!(place.decide, Decide::Never { .. })
                && (place.agents.iter().any(is_placed) || is_companion(seen) || is_in_bundle(files, seen))
            {
                continue;
            }
            if place.category == Category::EntryPoint
                && [seen, real.as_str()].iter().any(|file| is_part_of_skill(files, file))
            {
                continue;
            }
            for &agent in place.agents {
                discovery.offer(agent, (seen, real), base_folder(seen, place.pattern), place.category, place.decide);
            }
        }
    }
    discovery.add_configured(&seen_paths);
    discovery.add_plugins(&claude["enabledPlugins"]);
    for (agent, hops) in IMPORT_HOPS {
        discovery.follow_imports(agent, hops);
    }
    discovery.follow_links();

    let is_broken =
        |link: &&str| files.resolve(link) == Target::Missing && (is_in_a_place(link) || is_in_agent_folder(link));
    let links = files.all().iter().filter(|file| matches!(file.kind, Kind::Link(_)) && file.role.is_own());
    Catalogue {
        files: discovery.found.into_values().collect(),
        agents_in_use: Agent::ALL
            .iter()
            .copied()
            .filter(|agent| agent.signs().iter().any(|sign| files.exists(sign)))
            .collect(),
        broken_links: links.map(|link| link.path.as_str()).filter(is_broken).map(str::to_owned).collect(),
        codex_budget: files.data(".codex/config.toml")["project_doc_max_bytes"]
            .as_u64()
            .unwrap_or(CODEX_DEFAULT_BUDGET),
        skipped: discovery.skipped.into_iter().collect(),
    }
}

fn place_globs() -> &'static GlobSet {
    static GLOBS: std::sync::LazyLock<GlobSet> = std::sync::LazyLock::new(|| {
        let globs = PLACES.iter().flat_map(|place| GlobBuilder::new(place.pattern).literal_separator(true).build());
        GlobSet::new(globs).expect("valid built-in patterns")
    });
    &GLOBS
}

/// A skill may have a page named `AGENTS.md` that is about agents, and no guide to its folder.
fn is_part_of_skill(files: &Files, file: &str) -> bool {
    path::ancestors(file).any(|folder| !folder.is_empty() && files.get(&path::child(folder, "SKILL.md")).is_some())
}

/// Whether a skill or plugin around the file's own folder brings it in.
fn is_in_bundle(files: &Files, file: &str) -> bool {
    let is_plugin = |folder: &str| files.exists(&path::child(folder, ".claude-plugin/plugin.json"));
    is_part_of_skill(files, path::parent(file))
        || path::ancestors(file).any(|folder| !folder.is_empty() && is_plugin(folder))
}

/// A file that sits among context files without being meant as one.
fn is_companion(file: &str) -> bool {
    regex!(r"(?i)/(readme|index|changelog|license|template|rule|agents|claude|_)[^/]*$").is_match(file)
}

/// The folder in which a place's pattern matched.
fn base_folder<'a>(seen: &'a str, pattern: &str) -> &'a str {
    match pattern.strip_prefix("**/").map(|rest| rest.split_once('/')) {
        None => "",
        Some(Some((marker, _))) => {
            path::ancestors(seen).find(|folder| path::name(folder) == marker).map_or("", path::parent)
        }
        Some(None) if path::name(path::parent(seen)) == ".claude" => path::parent(path::parent(seen)),
        Some(None) => path::parent(seen),
    }
}

impl Discovery<'_> {
    /// Parses the Markdown among `paths` in parallel, since the order in which files are found matters.
    fn read_ahead<'p>(&mut self, paths: impl Iterator<Item = &'p String>) {
        let is_wanted = |file: &&String| {
            matches!(path::extension(file), "md" | "mdc" | "mdx")
                && !self.found.contains_key(*file)
                && self.files.role(file) != Some(Role::Excluded)
        };
        let read = |file: &String| {
            Some((file.clone(), ContextFile::new(file, Category::LinkedDoc, self.files.read(file).ok()?, self.files)))
        };
        let parsed: Vec<_> = BTreeSet::from_iter(paths.filter(is_wanted)).into_par_iter().filter_map(read).collect();
        self.ahead.extend(parsed);
    }

    fn entry(&mut self, real: &str, category: Category) -> Option<&mut ContextFile> {
        if !self.found.contains_key(real) {
            let file = self.files.get(real).filter(|file| file.role != Role::Excluded)?;
            let read = || self.files.read(real).map(|text| ContextFile::new(real, category, text, self.files));
            let parsed = self.ahead.remove(real).map_or_else(read, Ok);
            let parsed =
                parsed.map_err(|reason| self.skipped.insert(Skipped { path: real.to_owned(), reason })).ok()?;
            let entry = ContextFile {
                category,
                origin: if is_fixture(real, file.role) { Origin::Fixture } else { Origin::Own },
                generator: self.generator(real, parsed.text()),
                ..parsed
            };
            let is_data = matches!(path::extension(real), "json" | "jsonc" | "toml" | "yml" | "yaml");
            let is_past_limit =
                is_data && formats::parse(real, entry.text()).is_err_and(|error| error.reason() == Reason::TooLarge);
            self.skipped.extend(
                (entry.document.is_refused || is_past_limit)
                    .then(|| Skipped { path: real.to_owned(), reason: Reason::TooLarge }),
            );
            self.found.insert(real.to_owned(), entry);
        }
        self.found.get_mut(real)
    }

    fn generator(&self, file: &str, text: &str) -> Option<&'static str> {
        let made_by = |signs: &[&str], sources: &str| match signs {
            _ if path::is_within(file, sources) => false,
            [] => self.files.is_folder(sources),
            signs => signs.iter().any(|sign| text.contains(sign)),
        };
        let known = GENERATORS.iter().find(|(_, signs, sources)| made_by(signs, sources));
        known.map(|(name, ..)| *name).or_else(|| has_generated_header(text).then_some("a generator"))
    }

    /// Records what `agent` does with the file that it sees at one of its places.
    fn offer(&mut self, agent: Agent, (seen, real): (&str, &str), folder: &str, category: Category, decide: Decide) {
        let obstacle = self.obstacle(agent, seen, real, folder);
        let is_implicit = agent != Agent::Codex
            || category != Category::Skill
            || self.files.data(&path::child(path::parent(real), "agents/openai.yaml"))["policy"]["allow_implicit_invocation"]
                != false;
        let Some(file) = self.entry(real, category) else { return };
        file.category = file.category.min(category);
        let via = (seen != real).then(|| seen.to_owned());
        file.aliases.extend(via.clone());
        match obstacle.map_or_else(|| decide.decide(agent, &file.front, folder.is_empty()), Err) {
            Ok((trigger, globs)) => {
                let trigger = if is_implicit { trigger } else { Trigger::Manual };
                file.loads.push(Load { agent, trigger, via, folder: folder.to_owned(), globs });
            }
            Err(obstacle) => file.obstacles.push((agent, obstacle)),
        }
    }

    /// What stops a file whatever its content: another file, a setting or its path.
    fn obstacle(&self, agent: Agent, seen: &str, real: &str, folder: &str) -> Option<Obstacle> {
        let is_file = |file: &String| matches!(self.files.resolve(file), Target::File(_));
        let first_of = |candidates: Vec<String>| candidates.into_iter().take_while(|file| file != seen).find(is_file);
        let inside =
            |folder: &str, names: &[&str]| names.iter().map(|name| path::child(folder, name)).collect::<Vec<_>>();
        let is_link = matches!(self.files.get(seen).map(|file| &file.kind), Some(Kind::Link(_)));
        let is_excluded = self.claude_excludes.iter().any(|glob| glob.is_match(format!("/{seen}")))
            || self.files.get(real).is_some_and(|file| file.size > CLAUDE_LARGEST_FILE);
        let rival = match (agent, path::name(seen)) {
            (Agent::ClaudeCode, _) if is_excluded => return Some(Obstacle::Excluded),
            (Agent::ClaudeCode, "SKILL.md") if path::name(path::parent(seen)) == "synced" => {
                return Some(Obstacle::Misplaced {
                    why: "keeps the folder name `synced` for itself",
                    remedy: "Rename its folder",
                });
            }
            (Agent::Codex, "SKILL.md") if is_link => {
                return Some(Obstacle::Misplaced {
                    why: "does not follow a linked `SKILL.md`",
                    remedy: "Link the skill's folder instead",
                });
            }
            (Agent::ClaudeCode, "AGENTS.md") => {
                first_of([inside(folder, &CLAUDE_ENTRIES), inside("", &CLAUDE_ENTRIES)].concat())
            }
            (Agent::Codex, name) if name != "SKILL.md" && path::parent(seen) == folder => {
                first_of(inside(folder, &["AGENTS.override.md", "AGENTS.md"]))
            }
            _ => FIRST_FOUND
                .iter()
                .find(|(own, names)| *own == agent && names.contains(&seen))
                .and_then(|(_, names)| first_of(inside("", names))),
        };
        rival.map(Obstacle::ShadowedBy)
    }

    /// Files that an agent's settings name.
    fn add_configured(&mut self, seen_paths: &[SeenPath]) {
        let gemini = self.files.data(".gemini/settings.json");
        let mut gemini_names: Vec<&str> = [&gemini["context"]["fileName"], &gemini["contextFileName"]]
            .into_iter()
            .flat_map(formats::strings)
            .collect();
        if gemini_names.is_empty() {
            gemini_names.push("GEMINI.md");
        }
        let codex = self.files.data(".codex/config.toml");
        let codex_names: Vec<&str> = formats::strings(&codex["project_doc_fallback_filenames"]).collect();
        let listed = [
            (Agent::Aider, ".aider.conf.yml", "read"),
            (Agent::OpenCode, "opencode.json", "instructions"),
            (Agent::OpenCode, "opencode.jsonc", "instructions"),
        ];
        let listed = listed.map(|(agent, file, key)| {
            let globs = formats::strings(&self.files.data(file)[key])
                .filter_map(|glob| path::glob(glob.trim_start_matches("./")))
                .collect::<Vec<_>>();
            (agent, globs)
        });
        for (seen, real) in seen_paths {
            for (agent, names) in [(Agent::GeminiCli, &gemini_names), (Agent::Codex, &codex_names)] {
                if let Some(name) = names.iter().find(|name| path::ends_with(seen, name)) {
                    let folder = seen[..seen.len() - name.len()].trim_end_matches('/');
                    self.offer(agent, (seen, real), folder, Category::EntryPoint, Decide::Entry);
                }
            }
            for (agent, _) in listed.iter().filter(|(_, globs)| globs.iter().any(|glob| glob.is_match(&**seen))) {
                self.offer(*agent, (seen, real), "", Category::Rule, Decide::Entry);
            }
        }
    }

    /// Plugins and loose skills are products, unless the repository's own settings turn them on.
    fn add_plugins(&mut self, enabled: &serde_json::Value) {
        let files = self.files;
        let manifests = files.named("plugin.json").iter().chain(files.named("marketplace.json"));
        let parts =
            LazyCell::new(|| PLUGIN_PARTS.map(|(pattern, category, decide)| (path::glob(pattern), category, decide)));
        for manifest in manifests.filter(|file| regex!(r"(^|/)\.[a-z]+-plugin/[^/]+$").is_match(file)) {
            self.publish(manifest, Category::Plugin);
            let (root, data) = (path::parent(path::parent(manifest)), files.data(manifest));
            // A plugin in the skills folder needs no marketplace and no setting.
            let is_enabled = path::parent(root) == ".claude/skills"
                || formats::entries(enabled)
                    .any(|(id, on)| *on == true && id.split('@').next() == data["name"].as_str());
            for file in files.under(root).iter().filter(|_| manifest.ends_with("/plugin.json")) {
                let inside = path::below(&file.path, root).unwrap_or("");
                match parts.iter().find(|(glob, ..)| glob.as_ref().is_some_and(|glob| glob.is_match(inside))) {
                    Some((_, category, decide)) if is_enabled && file.kind == Kind::Regular => {
                        self.offer(Agent::ClaudeCode, (&file.path, &file.path), "", *category, *decide);
                    }
                    Some((_, category, _)) => self.publish(&file.path, *category),
                    None => {}
                }
            }
        }
        for skill in files.named("SKILL.md") {
            self.publish(skill, Category::Skill);
        }
    }

    fn publish(&mut self, file: &str, category: Category) {
        let is_new =
            !self.found.contains_key(file) && self.files.get(file).is_some_and(|file| file.kind == Kind::Regular);
        if let Some(entry) =
            is_new.then(|| self.entry(file, category)).flatten().filter(|entry| entry.origin == Origin::Own)
        {
            entry.origin = Origin::Published;
        }
    }

    fn follow_imports(&mut self, agent: Agent, hops: usize) {
        let importers =
            self.found.values().filter(|file| file.origin == Origin::Own && file.category <= Category::Rule);
        let mut frontier: Vec<(String, Load)> =
            importers.filter_map(|file| Some((file.path.clone(), file.load(agent)?.clone()))).collect();
        for _ in 0..hops {
            let mut next = Vec::new();
            for (importer, load) in frontier {
                for import in self.found[&importer].imports.clone() {
                    let Target::File(target) = import.target else { continue };
                    let Some(file) = self.entry(&target, Category::LinkedDoc) else { continue };
                    if file.trigger_for(agent).is_none_or(|trigger| trigger > load.trigger) {
                        file.origin = Origin::Own;
                        file.loads.push(Load { via: Some(importer.clone()), ..load.clone() });
                        next.push((target, load.clone()));
                    }
                }
            }
            frontier = next;
        }
    }

    fn follow_links(&mut self) {
        let loaded = self.found.values().filter(|file| file.origin == Origin::Own && !file.loads.is_empty());
        let mut frontier: Vec<String> = loaded.map(|file| file.path.clone()).collect();
        for _ in 0..LINK_HOPS {
            let files = self.files;
            let is_wanted = |target: &&String| {
                files.role(target).is_some_and(Role::is_own)
                    && !regex!(r"(?i)change(log|s)|history").is_match(path::name(target))
            };
            let linked = |source: String| (links::documents(&source, &self.found[&source].document, files), source);
            let linked: Vec<_> = frontier.par_drain(..).map(linked).collect();
            self.read_ahead(linked.iter().flat_map(|(targets, _)| targets).filter(is_wanted));
            for (mut targets, source) in linked {
                targets.retain(|target| {
                    let is_new = !self.found.contains_key(target);
                    if is_new && is_wanted(&target) && self.entry(target, Category::LinkedDoc).is_some() {
                        frontier.push(target.clone());
                    }
                    self.found.contains_key(target)
                });
                self.found.entry(source).and_modify(|file| file.links = targets);
            }
        }
    }
}

/// Only the folders above an agent's own count: a skill may well be named `demo` or `testing`.
fn is_fixture(file: &str, role: Role) -> bool {
    let is_at_root_of_agent = regex!(r"^\.[^/]+/").is_match(file);
    !role.is_own() && !is_at_root_of_agent
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_test_passes_over_no_place() {
        for place in PLACES {
            assert!(may_be_placed(&place.pattern.replace(['{', '}'], "")), "{}", place.pattern);
        }
    }
}
