//! `cardsh lint`.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::{Program, status};
use crate::guard::Stop;
use crate::platform::FileKind;
use crate::prompt::{files_in, scripts};
use crate::report::{Console, Style, Text, count_of};
use crate::shell::lint::{Finding, lint};
use crate::shell::{Error, Language};
use crate::source::{Source, Span};

impl Program<'_> {
    pub(super) fn lint(&self, paths: &[PathBuf]) -> Result<u8, Error> {
        let files = &self.options.platform.files;
        let has_folder = files.kind(Path::new(scripts::FOLDER)) == Some(FileKind::Folder);
        let usual: Vec<_> = has_folder.then(|| scripts::FOLDER.into()).into_iter().collect();
        let paths = if paths.is_empty() { &usual } else { paths };
        let paths = files_in(files, paths, |path| Language::of_file(path).is_some())?;
        let mut findings = Vec::<Finding>::new();
        for path in &paths {
            match self.options.read_source(path) {
                Ok(source) => {
                    findings.extend(lint(&self.options, &[], source, self.pinned)?.findings)
                }
                Err(error) if error.stop() == Some(Stop::Interrupted) => return Err(error),
                Err(error) => {
                    let unread = Rc::new(Source::new(path.display().to_string(), ""));
                    findings.push(Finding { span: Span::new(&unread, 0..0), error });
                }
            }
        }
        // A module is checked with each script that imports it.
        let place =
            |it: &Finding| (files.real_path(Path::new(&it.span.source.name)), it.span.bytes.start);
        let order: Vec<_> = paths.iter().map(|path| files.real_path(path)).collect();
        findings.sort_by_cached_key(|it| {
            (order.iter().position(|path| *path == place(it).0).unwrap_or(usize::MAX), place(it))
        });
        findings.dedup_by_key(|it| (place(it), it.error.to_string()));

        let warnings = findings.iter().filter(|it| it.error.is_warning()).count();
        let errors = findings.len() - warnings;
        if self.args.json {
            let described = findings.iter().map(|it| {
                let (line, column) = it.span.line_and_column();
                let file = &it.span.source.name;
                let severity = it.severity();
                let message = it.message();
                serde_json::json!({"file": file, "line": line, "column": column, "severity": severity, "message": message})
            });
            self.terminal.say_plain(&serde_json::Value::from_iter(described).to_string());
        } else {
            for finding in &findings {
                self.terminal.say(&finding.error.to_text().with(Style::Plain, "\n"));
            }
            let errors = count_of(errors, "error");
            let warnings = count_of(warnings, "warning");
            let summary = format!("{}: {errors}, {warnings}", count_of(paths.len(), "file"));
            self.terminal.say(&Text::styled(Style::Strong, summary));
        }
        Ok(status(errors == 0))
    }
}
