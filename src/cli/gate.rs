//! `--fail-on`, for the commands that have it.

use std::process::ExitCode;

use apex_diagnose::gate;
use apex_model::{Findings, Severity};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::output;

pub fn level() -> impl TypedValueParser<Value = Severity> {
    PossibleValuesParser::new(["low", "medium", "high", "critical"]).try_map(|name| serde_json::from_value(name.into()))
}

pub fn conclude(findings: &Findings, threshold: Option<Severity>) -> ExitCode {
    if let Some(warning) =
        findings.baseline.as_ref().and_then(|comparison| comparison.mismatch(&findings.metadata.scan))
    {
        output::warn(&warning);
    }
    if findings.level().is_none() {
        output::note("error: nothing could be read, so there is no verdict");
        return ExitCode::from(super::common::EXIT_ERROR);
    }
    enforce(findings, threshold)
}

pub fn enforce(findings: &Findings, threshold: Option<Severity>) -> ExitCode {
    threshold.and_then(|threshold| gate::objection(findings, threshold)).map_or(ExitCode::SUCCESS, |objection| {
        output::note(&format!("failed: {objection}"));
        ExitCode::FAILURE
    })
}
