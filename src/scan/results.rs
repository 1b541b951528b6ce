//! Collects what each analyzer gave: its reports, or the reason why there are none.

use std::time::Instant;

use apex_model::scan::{REVIEW, SourceGap};
use apex_model::{
    Analysis, Availability, Gap, REPORT_VERSION, Reason, Report, ReportMetadata, Source, StoredReport, isolated,
    redact, words,
};
use apex_workspace::{Analyzer, Contribution, Prepared, Scan};
use tracing::info;

use super::finish::finish;
use crate::external::{Outcome, Program};
use crate::settings::Settings;
use crate::store::{REPORTS, team};

const LONGEST_STDERR_QUOTE: usize = 200;

pub struct Results<'a> {
    scan: &'a Scan<'a>,
    settings: &'a Settings,
    scan_id: &'a str,
    pub reports: Vec<StoredReport>,
    pub unavailable: Vec<SourceGap>,
    /// The analyzers that found none of their kind of evidence.
    pub silent: Vec<String>,
    pub warnings: Vec<String>,
}

impl<'a> Results<'a> {
    pub fn new(scan: &'a Scan<'a>, settings: &'a Settings, scan_id: &'a str) -> Self {
        Self {
            scan,
            settings,
            scan_id,
            reports: Vec::new(),
            unavailable: Vec::new(),
            silent: Vec::new(),
            warnings: Vec::new(),
        }
    }

    pub fn analyze(
        &self,
        analyzer: &dyn Analyzer,
        prepared: Availability<Prepared>,
    ) -> Availability<Vec<Contribution>> {
        let finish = |part: Contribution| {
            let analysis = finish(part.analysis, analyzer.source(), self.scan.workspace, self.settings)?;
            Ok(Contribution { analysis, ..part })
        };
        if reads_only_the_repository(analyzer) && !self.scan.workspace.has_files() {
            return Err(Gap::new(Reason::NoFiles, "the folder has no files, or all of them are ignored or excluded"));
        }
        let start = Instant::now();
        let outcome: Availability<Vec<_>> = isolated(|| prepared?.run()?.into_iter().map(finish).collect());
        match &outcome {
            Ok(parts) => {
                let metrics = parts.iter().flat_map(|part| &part.analysis.scope.metrics);
                let read: String = metrics.map(|(name, value)| format!(" {name}={value}")).collect();
                info!("{} took {:.0?}{read}", analyzer.name(), start.elapsed());
            }
            Err(gap) => info!("{} read nothing: {}", analyzer.name(), gap.detail),
        }
        outcome
    }

    /// Optional evidence is never missed, so only a source's own analyzer leaves a gap.
    pub fn leave_out(&mut self, analyzer: &dyn Analyzer) {
        if analyzer.source().analyzer() == analyzer.name() {
            self.add(analyzer.name(), analyzer.source(), Err(left_out()));
        }
    }

    pub fn add(&mut self, analyzer: &str, source: Source, outcome: Availability<Vec<Contribution>>) {
        match outcome {
            Ok(parts) if parts.is_empty() => self.silent.push(analyzer.to_owned()),
            Ok(parts) => parts.into_iter().for_each(|part| self.store(analyzer, source, part)),
            Err(Gap { reason, detail }) => {
                self.unavailable.push(SourceGap { source, analyzer: analyzer.to_owned(), reason, detail })
            }
        }
    }

    pub fn add_external(&mut self, program: &Program, Outcome { report, stderr_tail }: Outcome) {
        let source = report.as_ref().map_or(program.source(), |(source, _)| *source);
        let analysis = report.and_then(|(_, analysis)| finish(analysis, source, self.scan.workspace, self.settings));
        if let Err(gap) = &analysis {
            let said = words::clip(&redact::prose(&stderr_tail), LONGEST_STDERR_QUOTE);
            let said = if said.is_empty() { said } else { format!("; its stderr ends with: {said}") };
            self.warnings.push(format!("the analyzer `{}` failed: {}{said}", program.settings.name, gap.detail));
        }
        let parts = analysis.map(|analysis| vec![Contribution { contributor: None, tools: Vec::new(), analysis }]);
        self.add(&program.name(), source, parts);
    }

    pub fn add_review(&mut self, analysis: Analysis) {
        let analysis = finish(analysis, Source::AgentContext, self.scan.workspace, self.settings);
        let parts = analysis.map(|analysis| vec![Contribution { contributor: None, tools: Vec::new(), analysis }]);
        self.add(REVIEW, Source::AgentContext, parts);
    }

    fn store(&mut self, analyzer: &str, source: Source, Contribution { contributor, tools, analysis }: Contribution) {
        let file = contributor.as_deref().map_or_else(|| format!("{REPORTS}/{analyzer}.json"), team::file_of);
        let metadata = ReportMetadata {
            scan_id: self.scan_id.to_owned(),
            origin_scan_id: None,
            data_source: source,
            analyzer: analyzer.to_owned(),
            repository: self.scan.workspace.location.name(),
            generated_at: self.scan.now,
            contributor,
            tools,
        };
        self.reports.push(StoredReport { file, report: Report { schema_version: REPORT_VERSION, metadata, analysis } });
    }
}

pub fn left_out() -> Gap {
    Gap::new(Reason::NotRun, "left out by `only` or `skip`")
}

pub fn reads_only_the_repository(analyzer: &dyn Analyzer) -> bool {
    let source = analyzer.source();
    source.analyzer() == analyzer.name() && !matches!(source, Source::GithubData | Source::AgentLogs)
}
