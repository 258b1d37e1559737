//! Lint's findings in the open files, sent to the editor whenever they may have changed.

use std::collections::HashMap;

use gen_lsp_types::{
    Diagnostic, DiagnosticSeverity, PublishDiagnosticsNotification, PublishDiagnosticsParams, Uri,
};

use super::document::Document;
use super::open_files::OpenFiles;
use super::transport::notify;
use crate::shell::lint::lint;
use crate::shell::{Error, Options};

#[derive(Default)]
pub struct Diagnostics {
    /// What the editor has been sent for each file's present text.
    published: HashMap<Uri, Vec<Diagnostic>>,
    is_outdated: bool,
}

impl Diagnostics {
    /// Some file has changed, which an open one may import.
    pub fn outdate(&mut self) {
        self.is_outdated = true;
    }

    /// A file has a new text. An editor awaits diagnostics for that, even if they are the same.
    pub fn renew(&mut self, uri: &Uri) {
        self.published.remove(uri);
        self.outdate();
    }

    /// A file was closed. An editor shows its diagnostics until it is sent an empty list.
    pub fn withdraw(&mut self, uri: Uri) -> Result<(), Error> {
        self.renew(&uri);
        let params = PublishDiagnosticsParams { uri, version: None, diagnostics: Vec::new() };
        notify::<PublishDiagnosticsNotification>(params)
    }

    /// Checks every open file, since any may import the one that has changed.
    pub fn publish(&mut self, options: &Options, open: &OpenFiles) -> Result<(), Error> {
        if !self.is_outdated {
            return Ok(());
        }
        self.is_outdated = false;

        for file in open.all() {
            let diagnostics = check(options, &file.document)?;
            if self.published.get(&file.uri) == Some(&diagnostics) {
                continue;
            }

            self.published.insert(file.uri.clone(), diagnostics.clone());
            notify::<PublishDiagnosticsNotification>(PublishDiagnosticsParams {
                uri: file.uri.clone(),
                version: Some(file.version),
                diagnostics,
            })?;
        }
        Ok(())
    }
}

fn check(options: &Options, document: &Document) -> Result<Vec<Diagnostic>, Error> {
    let findings = lint(options, &[], document.source.clone(), Some(document.language))?;

    let mut diagnostics = Vec::new();
    for finding in findings {
        // What is wrong in a module is shown there, when that is open.
        if finding.span.source.name != document.source.name {
            continue;
        }

        let severity = if finding.error.is_warning() {
            DiagnosticSeverity::Warning
        } else {
            DiagnosticSeverity::Error
        };
        diagnostics.push(Diagnostic {
            range: document.range(&finding.span.bytes),
            severity: Some(severity),
            source: Some("cardsh".into()),
            message: finding.message().into(),
            ..Default::default()
        });
    }
    Ok(diagnostics)
}
