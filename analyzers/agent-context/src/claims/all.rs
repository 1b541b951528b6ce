//! All claims of all guides.

use apex_guides::references::start_folders;
use apex_model::claim::{Claim, ClaimKind};
use apex_model::{path, redact, text};

use super::checked::{Checked, Contradiction};
use super::commands::{self, Command};
use super::paths::{self, DeadPath};
use super::symbols::{self, DeadSymbol};
use super::{
    branches, defaults, frameworks, libraries, ports, routes, styles, subcommands, symbol_names, tools, versions,
};
use crate::model::Model;
use crate::search::Index;

pub struct Claims<'a> {
    pub commands: Vec<Command<'a>>,
    pub paths: Vec<Checked<'a, DeadPath<'a>>>,
    pub symbols: Vec<Checked<'a, DeadSymbol>>,
    pub tools: Vec<Checked<'a, Contradiction>>,
    pub versions: Vec<Checked<'a, Contradiction>>,
    pub branches: Vec<Checked<'a, Contradiction>>,
    pub ports: Vec<Checked<'a, Contradiction>>,
    pub routes: Vec<Checked<'a, Contradiction>>,
    pub defaults: Vec<Checked<'a, Contradiction>>,
    pub styles: Vec<Checked<'a, Contradiction>>,
}

impl<'a> Claims<'a> {
    pub fn check(model: &'a Model<'a>) -> Self {
        let ((paths, symbols), (former, mut commands)) = rayon::join(
            || rayon::join(|| paths::read(model), || symbol_names::read(model)),
            || rayon::join(|| libraries::read(model), || commands::check(model)),
        );
        let (ports, routes, defaults, frameworks) =
            (ports::read(model), routes::read(model), defaults::read(model), frameworks::read(model));
        let subcommands = subcommands::read(model);
        // The code is searched once, for all kinds.
        let words = (paths.iter().flat_map(|said| &said.words))
            .chain(symbols.iter().flat_map(|said| &said.words))
            .chain(subcommands.iter().flat_map(|said| &said.words))
            .chain(former.iter().flat_map(|said| &said.words))
            .chain(ports.iter().flat_map(|said| &said.words))
            .chain(routes.iter().flat_map(|said| &said.words))
            .chain(defaults.iter().flat_map(|said| &said.words))
            .chain(frameworks.iter().flat_map(|said| &said.words));
        let index = Index::of(&words.map(String::as_str).collect(), model.files);
        subcommands::refute(&index, &subcommands, &mut commands);
        let mut tools = tools::check(model);
        for other in frameworks::check(model, &index, &frameworks).into_iter().chain(libraries::check(&index, &former))
        {
            let is_same =
                |known: &Checked<_>| known.place.offset == other.place.offset && std::ptr::eq(known.guide, other.guide);
            if !tools.iter().any(is_same) {
                tools.push(other);
            }
        }
        Self {
            commands,
            paths: paths::check(model, &index, paths),
            symbols: symbols::check(model, &index, &symbols),
            tools,
            versions: versions::check(model),
            branches: branches::check(model),
            ports: ports::check(model, &index, &ports),
            routes: routes::check(model, &index, &routes),
            defaults: defaults::check(model, &index, &defaults),
            styles: styles::check(model),
        }
    }

    /// By file and line.
    pub fn list(&self, model: &Model) -> Vec<Claim> {
        let command = |Command { claim, mention }: &Command| {
            let start = start_folders(claim.guide.file, mention, model.files).into_iter().next();
            let folder = start.and_then(|start| path::join(&start, mention.call.folder.as_deref()?));
            let purpose = text::squeeze(&mention.place.label().replace('§', " "));
            let purpose = purpose.trim_matches(|c: char| !c.is_alphanumeric());
            Claim {
                folder: folder.map(|folder| if folder.is_empty() { ".".to_owned() } else { folder }),
                purpose: (!purpose.is_empty())
                    .then(|| apex_model::words::clip(&redact::snippet(purpose), apex_model::LONGEST_SNIPPET)),
                ..claim.listed(ClaimKind::Command)
            }
        };
        let values = [
            (&self.tools, ClaimKind::Tool),
            (&self.versions, ClaimKind::Version),
            (&self.branches, ClaimKind::Branch),
            (&self.ports, ClaimKind::Port),
            (&self.routes, ClaimKind::Route),
            (&self.defaults, ClaimKind::Default),
            (&self.styles, ClaimKind::Style),
        ];
        let mut all: Vec<Claim> = (self.commands.iter().map(command))
            .chain(self.paths.iter().map(|claim| claim.listed(ClaimKind::Path)))
            .chain(self.symbols.iter().map(|claim| claim.listed(ClaimKind::Symbol)))
            .chain(values.iter().flat_map(|(claims, kind)| claims.iter().map(|claim| claim.listed(*kind))))
            .collect();
        all.sort();
        all.dedup();
        all
    }
}
