//! Gradle and Maven builds.

use apex_files::formats::SyntaxError;
use apex_model::{regex, text};

use super::manifest::{Manifest, owned};

pub fn gradle(manifest: &mut Manifest, content: &str) -> Result<(), SyntaxError> {
    // Plugins add most tasks.
    manifest.is_open = true;
    let tasks =
        regex!(r#"(?m)(?:tasks\.(?:register|create)(?:<[^>]*>)?\(\s*["']|^\s*task[ (]+["']?)([A-Za-z][A-Za-z0-9_]*)"#);
    for task in tasks.captures_iter(content) {
        manifest.declare(text::line_at(content, task.get_match().end()), &task[1], Vec::new(), Vec::new());
    }
    if manifest.file.contains("settings.gradle") {
        let quoted =
            regex!(r#"["']([A-Za-z0-9_:./-]+)["']"#).captures_iter(content).map(|found| found.extract::<1>().1[0]);
        manifest.targets = owned(quoted.flat_map(|project| project.split([':', '/'])));
    }
    Ok(())
}

/// A profile is the nearest thing that Maven has to a task.
pub fn maven(manifest: &mut Manifest, content: &str) -> Result<(), SyntaxError> {
    let document = roxmltree::Document::parse(content)
        .map_err(|error| SyntaxError { line: error.pos().row as usize, cause: "not well-formed XML".into() })?;
    // A parent, or the user's own settings, may hold more profiles.
    manifest.is_open = true;
    for node in document.descendants() {
        let (parent, value) =
            (node.parent().map_or("", |parent| parent.tag_name().name()), node.text().unwrap_or("").trim());
        let line = || text::line_at(content, node.range().start);
        match (parent, node.tag_name().name()) {
            ("project", "artifactId") => manifest.package = Some(value.to_owned()),
            ("dependency" | "plugin", "artifactId") => manifest.depend(line(), value),
            ("modules", "module") => manifest.targets.push(value.to_owned()),
            ("profile", "id") => manifest.declare(line(), value, Vec::new(), Vec::new()),
            _ => {}
        }
    }
    Ok(())
}
