//! The catalogue of context files: what exists, which agent loads it, and when.

use std::collections::BTreeSet;

use apex_files::Files;
use apex_files::formats::{entries, strings};
use apex_model::{Agent, Skipped, path, regex, text};

use crate::context_file::ContextFile;
use crate::load::{Category, Origin, Trigger};
use crate::markdown::BlockKind;
use crate::seen_paths::is_in_agent_folder;

pub struct Catalogue {
    /// Real files, sorted by path. Symlinks are their `aliases`.
    pub files: Vec<ContextFile>,
    /// The agents that have a file or folder of their own here.
    pub agents_in_use: BTreeSet<Agent>,
    /// Symlinks in agents' places that lead nowhere.
    pub broken_links: Vec<String>,
    /// How many bytes of instructions Codex reads.
    pub codex_budget: u64,
    pub skipped: Vec<Skipped>,
}

impl Catalogue {
    pub fn get(&self, path: &str) -> Option<&ContextFile> {
        self.files.binary_search_by(|file| file.path.as_str().cmp(path)).ok().map(|at| &self.files[at])
    }

    pub fn own(&self) -> impl Iterator<Item = &ContextFile> {
        self.files.iter().filter(|file| file.origin == Origin::Own)
    }

    /// The prose that some agent loads.
    pub fn instructions(&self) -> impl Iterator<Item = &ContextFile> {
        self.own().filter(|file| file.is_prose() && !file.loads.is_empty())
    }

    /// The instructions, and the docs that they point to.
    pub fn reachable(&self) -> impl Iterator<Item = &ContextFile> {
        self.own().filter(|file| file.is_prose() && (!file.loads.is_empty() || file.category == Category::LinkedDoc))
    }

    /// The instructions, and the docs that they point to themselves. Skills that a tool has installed are written for any
    /// project, and are left out.
    pub fn about_this_repository(&self, files: &Files) -> impl Iterator<Item = &ContextFile> + use<'_> {
        let locked = Self::locked_skills(files);
        let linked: BTreeSet<&str> = self.instructions().flat_map(|file| &file.links).map(String::as_str).collect();
        let is_near = move |file: &&ContextFile| {
            !file.loads.is_empty() || linked.contains(&*file.path) || is_in_agent_folder(&file.path)
        };
        self.reachable().filter(is_near).filter(move |file| !Self::is_in_any(&file.path, &locked))
    }

    /// The names of the skills that an installer's own list holds.
    pub(crate) fn locked_skills(files: &Files) -> Vec<String> {
        let (lock, boost) = (files.data("skills-lock.json"), files.data("boost.json"));
        entries(&lock["skills"]).map(|(name, _)| name).chain(strings(&boost["skills"])).map(str::to_owned).collect()
    }

    pub(crate) fn is_in_any(file: &str, skills: &[String]) -> bool {
        path::ancestors(file).any(|folder| skills.iter().any(|skill| skill == path::name(folder)))
    }

    /// Whether every instruction was read, without which nothing can be called unmentioned.
    pub fn is_complete(&self) -> bool {
        self.instructions().all(|file| !file.document.is_refused)
    }

    /// Whether some instruction has text that matches.
    pub fn says(&self, pattern: &apex_model::Regex) -> bool {
        self.instructions().any(|file| pattern.is_match(file.text()))
    }

    /// Like [`Self::says`], in all that the instructions send an agent to: linked docs, the docs in a folder that
    /// they name, and the scripts that they name.
    pub fn leads_to(&self, files: &Files, pattern: &apex_model::Regex) -> bool {
        let named = self.instructions().flat_map(|guide| {
            let paths = files.cache().found(regex!(r"[A-Za-z0-9_.-]+/[A-Za-z0-9_./-]*"), guide.text());
            paths.flat_map(|found| {
                [path::parent(&guide.path), ""].map(|base| path::join(base, found.trim_end_matches('.')))
            })
        });
        let named: BTreeSet<String> = named.flatten().filter(|found| !found.is_empty()).collect();
        let is_script = |file: &&String| matches!(path::extension(file), "" | "sh" | "bash");
        // A changelog tells what happened, and not what to do.
        let is_advice = |file: &&String| {
            matches!(path::extension(file), "md" | "mdc" | "mdx" | "rst")
                && !regex!(r"(?i)change(log|s)|history|release").is_match(file)
        };
        let docs = named.iter().flat_map(|folder| {
            files.under(folder).iter().map(|file| &file.path).filter(move |file| path::parent(file) == folder)
        });
        let mut pointed_to = named.iter().filter(is_script).chain(docs.filter(is_advice));
        self.reachable().any(|file| pattern.is_match(file.text()))
            || pointed_to.any(|file| files.has_match(file, pattern))
    }

    /// Whether some instruction holds `word`, in any case.
    pub fn names(&self, word: &str) -> bool {
        let word = word.to_lowercase();
        self.instructions().any(|file| text::has_word(file.lower_case(), &word))
    }

    /// Whether one passage names both: a paragraph, an item with its lead-in, or the steps of one procedure.
    /// A map that merely lists them does not count.
    pub fn relates(&self, a: &str, b: &str) -> bool {
        let instructs =
            regex!(r"(?i)\b(update|add|chang|appl|edit|modif|regenerat|sync|mirror|together|both|also|must)");
        let mut with_both = self.reachable().filter(|file| file.text().contains(a) && file.text().contains(b));
        with_both.any(|file| {
            let document = &file.document;
            let naming = |word| {
                document.blocks.iter().filter(move |block| {
                    !matches!(block.kind, BlockKind::Code(_)) && text::has_word(document.source(block), word)
                })
            };
            naming(a).any(|first| {
                naming(b).any(|second| {
                    let is_same = first.range == second.range;
                    let is_near = first.parent == second.parent
                        || document.line_at(first.range.start).abs_diff(document.line_at(second.range.start)) <= 4;
                    let lead_in = document.lead_ins(first).take(1);
                    is_same
                        || is_near
                            && lead_in.chain([first, second]).any(|block| instructs.is_match(document.source(block)))
                })
            })
        })
    }

    /// Where a new instruction belongs: the largest file that is always loaded.
    pub fn main_guide(&self) -> Option<&ContextFile> {
        let always = self.instructions().filter(|file| file.trigger() == Some(Trigger::Always));
        always.max_by_key(|file| {
            // A file in a tool's own folder is the tool's, which overwrites it.
            let is_own =
                !file.path.contains('/') || is_in_agent_folder(&file.path) || file.path.starts_with(".github/");
            let is_entry = file.document.text.len() > 1000 && file.category == Category::EntryPoint;
            (is_own || !file.path.starts_with('.') || file.path.starts_with(".ai/"), is_entry, file.document.text.len())
        })
    }

    /// Where an instruction about `folder` belongs: its own guide, or else the main one.
    pub fn guide_for(&self, folder: &str) -> &str {
        let nested = self.instructions().filter(|file| {
            file.category == Category::EntryPoint && !file.folder().is_empty() && path::is_within(folder, file.folder())
        });
        nested
            .max_by_key(|file| (file.folder().len(), file.text().len()))
            .map_or(self.main_guide_path(), |file| &file.path)
    }

    /// The main guide's path, or the name that a first guide should have.
    pub fn main_guide_path(&self) -> &str {
        self.main_guide().map_or("AGENTS.md", |guide| &guide.path)
    }

    /// What `agent` reads at the start of a session, each importer before its imports.
    pub fn always_loaded(&self, agent: Agent) -> Vec<&ContextFile> {
        let mut loaded: Vec<&ContextFile> =
            self.own().filter(|file| file.trigger_for(agent) == Some(Trigger::Always)).collect();
        loaded.sort_by_key(|file| {
            (
                file.load(agent).is_some_and(|load| load.via.as_ref().is_some_and(|via| !file.aliases.contains(via))),
                file.category,
            )
        });
        loaded
    }

    /// The tokens that `agent` reads of each of those files. Codex stops when its budget is spent.
    pub fn always_loaded_tokens(&self, agent: Agent) -> impl Iterator<Item = (&ContextFile, u64)> {
        let mut left = if agent == Agent::Codex { text::tokens(self.codex_budget as usize) } else { u64::MAX };
        self.always_loaded(agent).into_iter().map(move |file| {
            let tokens = file.tokens_for(agent).min(left);
            left -= tokens;
            (file, tokens)
        })
    }

    /// The tokens that every session of `agent` starts with: those files, and the list of descriptions.
    pub fn always_on_tokens(&self, agent: Agent) -> u64 {
        let files: u64 = self.always_loaded_tokens(agent).map(|(_, tokens)| tokens).sum();
        let listed = self.own().filter(|file| file.trigger_for(agent) == Some(Trigger::Description));
        files + listed.map(|file| text::tokens(file.front.text("description").map_or(0, str::len))).sum::<u64>()
    }
}
