//! `cardsh lint`.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde_json::{Value as Json, json};

use super::{Program, status};
use crate::guard::Stop;
use crate::platform::{FileKind, Files};
use crate::prompt::{files_in, scripts};
use crate::report::{Console, Style, Text, count_of};
use crate::shell::lint::{Finding, lint};
use crate::shell::{Error, Language};
use crate::source::{Source, Span};

impl Program<'_> {
    pub(super) fn lint(&self, paths: &[PathBuf]) -> Result<u8, Error> {
        let files = &self.options.platform.files;
        let scripts = scripts_to_lint(files, paths)?;

        let mut findings = Vec::new();
        for script in &scripts {
            findings.extend(self.findings_in(script)?);
        }
        put_in_order(&mut findings, files, &scripts);

        if self.args.json {
            let described: Json = findings.iter().map(to_json).collect();
            self.terminal.say_plain(&described.to_string());
        } else {
            for finding in &findings {
                self.terminal.say(&finding.error.to_text().with(Style::Plain, "\n"));
            }
            self.terminal.say(&summary(&findings, scripts.len()));
        }
        Ok(status(findings.iter().all(|finding| finding.error.is_warning())))
    }

    fn findings_in(&self, script: &Path) -> Result<Vec<Finding>, Error> {
        match self.options.read_source(script) {
            Ok(source) => lint(&self.options, &[], source, self.pinned),
            Err(error) if error.stop() == Some(Stop::Interrupted) => Err(error),
            // A file that cannot be read must not keep the others from being checked.
            Err(error) => {
                let unread = Rc::new(Source::new(script.display().to_string(), ""));
                Ok(vec![Finding { span: Span::new(&unread, 0..0), error }])
            }
        }
    }
}

/// With no paths, those in `scripts` if there is such a folder, or else in the working folder.
fn scripts_to_lint(files: &Files, paths: &[PathBuf]) -> Result<Vec<PathBuf>, Error> {
    let mut paths = paths.to_vec();
    if paths.is_empty() && files.kind(Path::new(scripts::FOLDER)) == Some(FileKind::Folder) {
        paths.push(scripts::FOLDER.into());
    }
    files_in(files, &paths, |path| Language::of_file(path).is_some())
}

/// In the order of the scripts, with the modules that are not among them last.
fn put_in_order(findings: &mut Vec<Finding>, files: &Files, scripts: &[PathBuf]) {
    let order: Vec<PathBuf> = scripts.iter().map(|script| files.real_path(script)).collect();
    findings.sort_by_cached_key(|finding| {
        let (file, offset) = place_of(finding, files);
        let rank = order.iter().position(|script| *script == file).unwrap_or(usize::MAX);
        (rank, file, offset)
    });

    // A module is checked with each script that imports it, so its findings come several times.
    findings.dedup_by_key(|finding| (place_of(finding, files), finding.error.to_string()));
}

/// The real path, since two scripts may reach one module by different ones.
fn place_of(finding: &Finding, files: &Files) -> (PathBuf, usize) {
    let span = &finding.span;
    (files.real_path(Path::new(&span.source.name)), span.bytes.start)
}

fn to_json(finding: &Finding) -> Json {
    let (line, column) = finding.span.line_and_column();
    json!({
        "file": finding.span.source.name,
        "line": line,
        "column": column,
        "severity": finding.severity(),
        "message": finding.message(),
    })
}

fn summary(findings: &[Finding], file_count: usize) -> Text {
    let warning_count = findings.iter().filter(|finding| finding.error.is_warning()).count();

    let files = count_of(file_count, "file");
    let errors = count_of(findings.len() - warning_count, "error");
    let warnings = count_of(warning_count, "warning");
    Text::styled(Style::Strong, format!("{files}: {errors}, {warnings}"))
}
