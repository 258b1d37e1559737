//! Trying a script without risk: `cardsh lint`, `--dry-run`, and a flag that stands too far back.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::{Program, status};
use crate::guard::Stop;
use crate::platform::{FileKind, Overlay};
use crate::prompt::{Workspace, files_in, scripts};
use crate::report::{Console, Style, Text, count_of};
use crate::shell::lint::{Finding, lint};
use crate::shell::{Error, Language, Options};
use crate::source::{Source, Span};
use crate::store::Place;

/// Those that keep a script from the usual log, if they stand before its name.
const SAFEGUARDS: [&str; 2] = ["--db", "--dry-run"];

pub fn make_dry(options: &mut Options) -> Rc<Overlay> {
    options.log = match &options.log {
        Place::File(path) => Place::CopyOf(path.clone()),
        _ => Place::Memory,
    };
    options.platform.files.overlay()
}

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

    /// Gives the workspace, which is slow to drop.
    pub(super) fn run_program(
        &self,
        options: Options,
        script: Source,
        args: &[String],
    ) -> Result<Workspace, Error> {
        let is_given = |flag: &&str| args.iter().any(|arg| arg.split('=').next() == Some(flag));
        let mut strays: Vec<_> = SAFEGUARDS.into_iter().filter(is_given).collect();
        if let (Place::File(log), false) = (&options.log, strays.is_empty()) {
            let sources = lint(&options, &[], script.clone(), self.pinned)?.sources;
            strays.retain(|flag| sources.iter().all(|source| !source.text.contains(flag)));
            if let Some(flag) = strays.first() {
                options.doings.borrow_mut().warn_at_first_write(format!(
                    "this is writing to {}: {flag} went to the script, which does not use it. \
                     For cardsh, it goes before the script's name",
                    log.display()
                ));
            }
        }
        let mut workspace = self.workspace(Options { args: args.to_vec(), ..options });
        workspace.run_program(script).map(|()| workspace)
    }

    /// Lists what a dry run would have changed.
    pub(super) fn end_dry_run(&self) {
        let Some(unwritten) = &self.unwritten else { return };
        let doings = self.options.doings.take();
        let files = unwritten.files.take();
        let here = self.options.platform.files.real_path(Path::new("."));
        let files = files.iter().filter(|(_, bytes)| bytes.is_some());
        let paths = files.map(|(path, _)| path.strip_prefix(&here).unwrap_or(path).display());
        let lines = (doings.undone.iter().map(|it| format!("undoing {}", it.action)))
            .chain(doings.made.iter().map(|it| it.action.clone()))
            .chain(paths.map(|path| format!("writing {path}")));
        let lines: Vec<_> = lines.map(|line| Text::plain(format!("  {line}"))).collect();
        let changes = count_of(lines.len(), "change");
        let title = match lines.len() {
            0 => "Dry run: it would have changed nothing.".to_owned(),
            _ => format!("Dry run: nothing was stored. It would have made {changes}:"),
        };
        let title = Text::styled(Style::Strong, title);
        let _ = self.terminal.show_error(&Text::join([title].into_iter().chain(lines), "\n"));
    }
}
