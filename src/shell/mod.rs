//! The shell: one Rhai engine and one Lisp that see each other's names.

mod answer;
mod bridge;
mod checks;
mod describing;
mod diagnostic;
pub mod editing;
mod guards;
mod host;
pub mod linking;
pub mod lint;
mod loading;
mod options;
pub mod restating;
mod rhai;
mod runtime;
pub mod syntax;
pub mod testing;
pub mod view;

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

use ::rhai::{RhaiNativeFunc, Variant};
use serde_json::Value as Json;

pub use answer::Answer;
pub use diagnostic::Error;
pub use editing::vocabulary::Vocabulary;
pub use options::Options;
pub(crate) use runtime::{Shown, Told};
pub use syntax::Language;

use self::bridge::{functions, variables};
use self::editing::detect;
use self::runtime::{EitherValue, Runtime, vocabulary};
use crate::builtins::Record;
use crate::guard::{Interrupt, Limits};
use crate::keeper::Keeper;
use crate::lisp;
use crate::source::{Purpose, Source, Span};
use crate::track;

/// Runs entries and scripts, and keeps what they define.
///
/// ```
/// let mut shell = cardsh::Shell::default();
/// shell.eval("let hand = [5, 6, 7]")?;
/// assert_eq!(shell.eval("(card-average hand)")?.text()?, "6.0");
/// # Ok::<(), cardsh::Error>(())
/// ```
pub struct Shell {
    runtime: Rc<Runtime>,
    entries_run: usize,
}

impl Default for Shell {
    fn default() -> Self {
        Self::new(Options::default())
    }
}

impl Shell {
    /// A shell with nothing defined but the built-ins.
    pub fn new(options: Options) -> Self {
        Self { runtime: host::new_runtime(options), entries_run: 0 }
    }

    /// Runs one entry, in whichever language it is written. If it fails, its writes to the log are
    /// taken back.
    pub fn eval(&mut self, code: &str) -> Result<Answer, Error> {
        let source = self.entry(code);
        self.run_entry(source, None)
    }

    /// Runs one entry in the given language.
    pub fn eval_as(&mut self, language: Language, code: &str) -> Result<Answer, Error> {
        let source = self.entry(code);
        self.run_entry(source, Some(language))
    }

    /// Runs a `.rhai` or `.clj` file, and keeps what it defines.
    pub fn run_file(&mut self, path: impl AsRef<Path>) -> Result<Answer, Error> {
        self.run_script(self.options().read_source(path.as_ref())?, None)
    }

    /// Adds a native function that both languages can call. Lisp spells `house_rake` as `house-rake`.
    ///
    /// The function may be anything that [`::rhai::Engine::register_fn`] takes.
    pub fn register_fn<
        A: 'static,
        const N: usize,
        const X: bool,
        R: Variant + Clone,
        const F: bool,
    >(
        &mut self,
        name: &str,
        function: impl RhaiNativeFunc<A, N, X, R, F> + 'static,
    ) {
        self.runtime.rhai().engine_mut().register_fn(name, function);
        self.runtime.names_mut().natives.insert(name.to_owned());
    }

    /// A handle with which another thread can stop the running entry.
    pub fn interrupt(&self) -> Interrupt {
        self.options().interrupt.clone()
    }

    /// `code` as the source of the next entry.
    pub(crate) fn entry(&mut self, code: &str) -> Source {
        self.entries_run += 1;
        Source::new(format!("entry {}", self.entries_run), code)
    }

    pub(crate) fn run_entry(
        &mut self,
        source: Source,
        pinned: Option<Language>,
    ) -> Result<Answer, Error> {
        let runtime = &self.runtime;
        let source = Rc::new(Source { purpose: Purpose::Entry, ..source });
        let mut answer = self.answer(|| {
            let language = pinned.unwrap_or_else(|| detect::detect(runtime, &source.text));
            let held = loading::run(runtime, &source, language)?;
            variables::remember(runtime, &held);
            Ok(held)
        })?;
        let start = source.text.len() - source.text.trim_start().len();
        answer.origin = Some(Span::new(&source, start..source.text.len()));
        Ok(answer)
    }

    /// Runs a whole file's text.
    pub(crate) fn run_script(
        &mut self,
        source: Source,
        pinned: Option<Language>,
    ) -> Result<Answer, Error> {
        let language = Language::of_script(&source, pinned);
        self.answer(|| loading::run(&self.runtime, &Rc::new(source), language))
    }

    /// Calls a learner's function by its Rhai name.
    pub(crate) fn call(&self, name: &str, args: &[Json]) -> Result<Answer, Error> {
        self.answer(|| functions::call_by_name(&self.runtime, name, args))
    }

    /// The same, for plain data; an error if that is a Lisp value of more than `most_items`.
    /// A result that prints as words, such as a bid, is that text.
    pub(crate) fn call_for_data(
        &self,
        name: &str,
        args: &[Json],
        most_items: usize,
    ) -> Result<Json, Error> {
        self.runtime.guarded(|| {
            let held = functions::call_by_name(&self.runtime, name, args)?;
            if let EitherValue::Rhai(value) = &held
                && let Some(record) = value.read_lock::<Record>()
            {
                return Ok(record.text().into());
            }
            held.to_json(&self.runtime, most_items)
        })
    }

    /// The language in which the user has defined a function, given its Rhai name.
    pub(crate) fn definer_of(&self, name: &str) -> Option<Language> {
        self.runtime.names().definer(name)
    }

    /// The Rhai names of all that the last entry defined.
    pub(crate) fn last_defined(&self) -> Vec<String> {
        self.runtime.names().latest.clone()
    }

    /// Whether the text is free of syntax errors.
    pub(crate) fn can_read(&self, text: &str, language: Language) -> bool {
        match language {
            Language::Rhai => {
                loading::parse(&self.runtime, &Rc::new(Source::new("", text))).is_ok()
            }
            Language::Lisp => lisp::read_unplaced(text).is_ok(),
        }
    }

    /// Whether the user has given this name a meaning, in either language.
    pub(crate) fn has_defined(&self, name: &str) -> bool {
        self.definer_of(name).is_some()
            || vocabulary::rhai_variables(&self.runtime).iter().any(|it| it == name)
    }

    /// Whether the user's function of this Rhai name takes so many arguments.
    pub(crate) fn accepts(&self, name: &str, count: usize) -> bool {
        self.runtime.accepts(name, count)
    }

    /// Lets no entry take longer than `time`; with none, the options' own limit holds again.
    pub(crate) fn limit_time(&self, time: Option<Duration>) {
        let usual = self.options().limits;
        let time = time.into_iter().chain(usual.time).min();
        self.runtime.limits.set(Limits { time, ..usual });
    }

    /// Runs `work`, and drops what it prints and its warnings.
    pub(crate) fn quietly<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.show_warnings(Shown::None);
        let (done, _) = self.capturing(work);
        self.show_warnings(before);
        done
    }

    /// Sets which warnings are shown from now on, and gives which were.
    pub(crate) fn show_warnings(&self, shown: Shown) -> Shown {
        self.runtime.warnings.shown.replace(shown)
    }

    /// The warnings that have been shown. Another shell can take them over, and so not repeat them.
    pub(crate) fn told(&self) -> &RefCell<Told> {
        &self.runtime.warnings.told
    }

    /// Runs `work`, and gives what it prints instead of showing that.
    pub(crate) fn capturing<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, String) {
        Rc::clone(self.runtime.context()).capture(|| work(self))
    }

    /// Runs `work` on the log, within the limits and under the house rules.
    pub(crate) fn keep<T>(
        &self,
        work: impl FnOnce(&Keeper) -> track::Result<T>,
    ) -> Result<T, Error> {
        let context = self.runtime.context();
        let keeper =
            Keeper::new(&context.log, &context.hooks, self.runtime.weak(), &*context.console);
        self.runtime.guarded(|| Ok(work(&keeper)?))
    }

    /// All that is run from now until [`Self::end_run`] stands or falls together.
    pub(crate) fn begin_run(&self) {
        self.runtime.begin_run(None);
    }

    /// Takes the run's writes to the log back, if it has failed.
    pub(crate) fn end_run<T>(&self, done: Result<T, Error>) -> Result<T, Error> {
        self.runtime.end_run(done)
    }

    /// A built-in's kind of value, as `--json` prints it.
    pub(crate) fn json_of(&self, value: ::rhai::Dynamic) -> Result<String, Error> {
        Answer::new(&self.runtime, EitherValue::Rhai(value)).json()
    }

    pub(crate) fn context(&self) -> &crate::builtins::Context {
        self.runtime.context()
    }

    pub(crate) fn options(&self) -> &Options {
        self.runtime.options()
    }

    fn answer(&self, work: impl FnOnce() -> lisp::Result<EitherValue>) -> Result<Answer, Error> {
        self.runtime.names_mut().latest.clear();
        self.begin_run();
        let held = self.end_run(self.runtime.guarded(work))?;

        // Only the Lisp leaves work for the time when its value is read.
        let answer = Answer::new(&self.runtime, held);
        if answer.language() == Language::Lisp {
            answer.unfinished.set(Some(self.context().doings.borrow().run()));
        }
        Ok(answer)
    }
}

impl Drop for Shell {
    fn drop(&mut self) {
        let variables =
            self.runtime.rhai().scope_mut().map(|mut scope| std::mem::take(&mut *scope));
        self.options().platform.drop_deep(variables);
    }
}
