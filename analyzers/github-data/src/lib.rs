//! The github-data analyzer: what do reviewers and CI keep saying?
//!
//! This crate is internal to apex. Its interface changes without notice.

mod api;
mod authors;
mod ci;
mod collect;
mod facts;
mod records;
mod report;
mod requests;
mod rules;

use std::path::PathBuf;

use apex_files::git::Git;
use apex_model::rule::RuleInfo;
use apex_model::time::Window;
use apex_model::{Analysis, Availability, Gap, Reason, Source};
use apex_workspace::{Analyzer, Needs, Prepared, Remedy, Scan};

use api::{Api, Cache, Client, Endpoint, Token};
use ci::Workflows;
use facts::Facts;

pub use collect::log::excerpt as log_excerpt;
pub use requests::sentences::requests as review_requests;

#[derive(Clone, Default)]
pub struct GithubData {
    /// It counts back from the scan's clock.
    pub window: Window,
    /// Where replies are remembered between scans.
    pub cache: Option<PathBuf>,
    pub access: Access,
}

/// What the user's own settings say in place of GitHub's usual variables.
#[derive(Clone, Default)]
pub struct Access {
    pub api_url: Option<String>,
    pub token_variable: Option<String>,
}

impl Analyzer for GithubData {
    fn name(&self) -> &'static str {
        "github-data"
    }

    fn source(&self) -> Source {
        Source::GithubData
    }

    fn needs(&self) -> Needs {
        Needs { history: true, context: true, commands: true, ..Needs::default() }
    }

    fn rules(&self) -> Vec<&'static RuleInfo> {
        rules::infos()
    }

    /// GitHub cannot be frozen, so the snapshot holds the time up to which it is read.
    fn prepare<'a>(&'a self, scan: &'a Scan) -> Prepared<'a> {
        let is_on_github = scan.workspace.location.git.as_ref().is_ok_and(|git| git.remote().is_some());
        let revision = if scan.offline || !is_on_github { "none".to_owned() } else { scan.now.to_string() };
        Prepared::one_report(|| self.analyze(scan)).having_read(revision)
    }

    fn remedy(&self, reason: Reason) -> Option<Remedy> {
        let (advice, command) = match reason {
            Reason::NoPermission | Reason::NotFound => (
                "Use a token that can read this repository's pull requests and Actions.",
                Some("gh auth refresh --scopes repo"),
            ),
            Reason::NotSupported => {
                ("For GitHub Enterprise, name its API.", Some("export GITHUB_API_URL=https://HOST/api/v3"))
            }
            Reason::RateLimited | Reason::Timeout | Reason::ServerError => ("Scan again later.", None),
            _ => return None,
        };
        Some(Remedy { advice, command })
    }

    fn probe(&self, scan: &Scan) -> Availability<Option<Vec<Gap>>> {
        let client = self.connect(scan)?;
        collect::probe(Api { cache: Cache::open(None, &client.endpoint), client }).map(Some)
    }
}

impl GithubData {
    fn analyze(&self, scan: &Scan) -> Availability<Analysis> {
        let client = self.connect(scan)?;
        let api = Api { cache: Cache::open(self.cache.as_deref(), &client.endpoint), client };
        let workflows = Workflows::read(&scan.workspace.files, scan.workspace.commands()?);
        let data = collect::collect(api, &workflows, self.window.start(scan.now), scan.now)?;
        let facts = Facts::new(scan.workspace, &data, &workflows)?;
        Ok(Analysis {
            scope: report::scope(&facts),
            problems: rules::check_all(&facts),
            activity: report::activity(&facts),
            ..Analysis::default()
        })
    }

    fn connect(&self, scan: &Scan) -> Availability<Client> {
        if scan.offline {
            return Err(Gap::new(Reason::Offline, "the scan was offline"));
        }
        let location = &scan.workspace.location;
        let named = self.access.api_url.clone().or_else(|| std::env::var("GITHUB_API_URL").ok());
        let remote = location.git.as_ref().ok().and_then(Git::remote);
        let endpoint = Endpoint::resolve(remote, named.as_deref().filter(|url| !url.is_empty()))?;
        let token = Token::find(self.access.token_variable.as_deref(), &endpoint.login_host(), &location.root)?;
        Client::new(endpoint, token)
            .ok_or_else(|| Gap::new(Reason::NotSupported, "HTTPS could not be set up; are CA certificates installed?"))
    }
}
