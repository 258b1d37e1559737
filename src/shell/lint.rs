//! The slips in a script and its modules, found without running it. Where it cannot know, it is silent.
//!
//! The script is loaded into a runtime of its own that only checks, so names, modules and messages
//! are those of a real run.

use std::io;
use std::rc::Rc;
use std::time::Duration;

use rustc_hash::FxHashSet;

use super::syntax::entries::is_saved_session;
use super::{Error, Language, Options, checks, host, loading};
use crate::guard::{Limits, Stop};
use crate::lisp::{Check, Error as Slip};
use crate::source::{Purpose, Source, Span};
use crate::store::Place;

/// For the macros, unless the options have a limit.
const USUAL_TIME: Duration = Duration::from_secs(10);
/// A limit for an editor, which checks a file again and again.
pub const WHILE_TYPING: Duration = Duration::from_secs(2);

pub struct Finding {
    pub span: Span,
    pub error: Error,
}

impl Finding {
    fn of(slip: Slip, whole: &Span) -> Self {
        let inner = slip.frames.iter().rev().find_map(|frame| frame.span.as_ref());
        let span = slip.span.as_ref().or(inner).unwrap_or(whole).clone();
        Self { error: slip.at(Some(&span)).into(), span }
    }

    pub fn severity(&self) -> &'static str {
        if self.error.is_warning() { "warning" } else { "error" }
    }

    /// With its help, on one line.
    pub fn message(&self) -> String {
        let help = self.error.help().iter().map(|help| help.replace('\n', " "));
        [self.error.to_string()].into_iter().chain(help).collect::<Vec<_>>().join("; ")
    }
}

/// Checks `source`, which may use what the `earlier` code defines. It fails only at Ctrl-C.
pub fn lint(
    options: &Options,
    earlier: &[(Language, &str)],
    source: Source,
    pinned: Option<Language>,
) -> Result<Vec<Finding>, Error> {
    let mut options = Options { log: Place::Memory, has_house_rules: false, ..options.clone() }
        .output(io::sink())
        .error_output(io::sink());
    options.platform.files = options.platform.files.only_modules();
    options.limits = Limits { time: options.limits.time.or(Some(USUAL_TIME)), ..options.limits };
    let runtime = host::new_runtime(options);
    let language = Language::of_script(&source, pinned);
    let check = runtime.lisp().check.get_or_init(Default::default);
    let source = Rc::new(Source { purpose: Purpose::Program, ..source });
    let whole = Span::new(&source, 0..0);
    let mut stopped_at = None;
    let checked = runtime.guarded(|| {
        for (language, text) in earlier {
            _ = loading::run(&runtime, &Rc::new(Source::new("", *text)), *language);
        }
        check.replace_with(|it| Check { is_open: it.is_open, ..Check::default() });
        // Each entry of a saved session has run already.
        if !is_saved_session(&source.text)
            && let Err(error) = loading::run(&runtime, &source, language)
        {
            match error.stop {
                Some(_) => stopped_at = error.span.clone(),
                None => check.borrow_mut().slips.push(error),
            }
        }
        Ok(())
    });
    let more = runtime.guarded(|| Ok(checks::lisp::slips(&check.borrow())));
    let Check { mut slips, sources, .. } = check.take();
    match more.map(|more| slips.extend(more)).and(checked) {
        Err(error) if error.stop() == Some(Stop::Interrupted) => return Err(error),
        Err(error) => {
            let slip = Slip::plain(format!("the rest could not be checked: {error}"));
            slips.push(slip.at(stopped_at.as_ref()));
        }
        Ok(()) => {}
    }
    let mut findings: Vec<_> = slips.into_iter().map(|slip| Finding::of(slip, &whole)).collect();
    let file = |it: &Finding| sources.iter().position(|source| source.name == it.span.source.name);
    findings.sort_by_cached_key(|it| (file(it), it.span.bytes.start));
    // A macro may repeat its argument.
    findings.dedup_by_key(|it| (file(it), it.span.bytes.start, it.error.to_string()));
    Ok(without_asides(findings))
}

/// Leaves out the Lisp's warnings on a line that has an error, since mending that changes the line.
fn without_asides(mut findings: Vec<Finding>) -> Vec<Finding> {
    let line = |it: &Finding| (Rc::as_ptr(&it.span.source), it.span.line_bytes().start);
    let errors = findings.iter().filter(|it| !it.error.is_warning());
    let faulty: FxHashSet<_> = errors.filter(|it| it.span.source.is_lisp.get()).map(line).collect();

    findings.retain(|it| !(it.error.is_warning() && faulty.contains(&line(it))));
    findings
}
