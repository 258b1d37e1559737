//! The slips in a script and its modules, found without running it. Where it cannot know, it is silent.
//!
//! The script is loaded into a runtime of its own that only checks, so names, modules and messages
//! are those of a real run.

mod lisp;
pub(in crate::shell) mod rhai;

use std::io;
use std::rc::Rc;
use std::time::Duration;

use super::entries::is_saved_session;
use crate::builtins::RecordKind;
use crate::builtins::{Builtin, Shape};
use crate::guard::{Limits, Stop};
use crate::lisp::{Check, Error as Slip, ErrorKind};
use crate::shell::runtime::Runtime;
use crate::shell::{Error, Language, Options};
use crate::source::{Source, Span};
use crate::store::Place;
use crate::suggest::nearest;
use crate::track::columns::Slot;

/// For the macros, unless the options have a limit.
const USUAL_TIME: Duration = Duration::from_secs(10);
/// A limit for an editor, which checks a file again and again.
pub const WHILE_TYPING: Duration = Duration::from_secs(2);

/// The functions of either language that call a function with each item of a list, or only take a
/// list, by what they give: some of its items, one of them, another list, or anything.
const KEEPERS: &str = "filter filterv remove sorted_by sort sort_by order_by reverse take drop \
                       take_while drop_while take_last rest vec extract retain drain";
const PICKERS: &str = "first second last nth rand_nth get find min_by max_by pop shift";
const MAPPERS: &str = "map mapv keep mapcat keys values split";
const VISITORS: &str = "reduce index_of some all every find_map run sum mean group_by count_by";

pub struct Finding {
    pub span: Span,
    pub error: Error,
}

pub struct Linted {
    /// Those of each file in the order of its source.
    pub findings: Vec<Finding>,
    /// The script, and every module that it loads.
    pub sources: Vec<Rc<Source>>,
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
) -> Result<Linted, Error> {
    let mut options = Options { log: Place::Memory, ..options.clone() }
        .output(io::sink())
        .error_output(io::sink());
    options.platform.files = options.platform.files.read_only();
    options.limits = Limits { time: options.limits.time.or(Some(USUAL_TIME)), ..options.limits };
    let runtime = Runtime::new(options);
    let language = Language::of_script(&source, pinned);
    let check = runtime.lisp().check.get_or_init(Default::default);
    let source = Rc::new(source);
    let whole = Span::new(&source, 0..0);
    let mut stopped_at = None;
    let checked = runtime.guarded(|| {
        runtime.rhai().set_optimising(false);
        for (language, text) in earlier {
            _ = runtime.run(&Rc::new(Source::new("", *text)), *language);
        }
        check.replace_with(|it| Check { is_open: it.is_open, ..Check::default() });
        // Each entry of a saved session has run already.
        if !is_saved_session(&source.text)
            && let Err(error) = runtime.run(&source, language)
        {
            match error.stop {
                Some(_) => stopped_at = error.span.clone(),
                None => check.borrow_mut().slips.push(error),
            }
        }
        Ok(())
    });
    let more = runtime.guarded(|| Ok(lisp::slips(&check.borrow())));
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
    Ok(Linted { findings, sources })
}

fn is_among(name: &str, list: &str) -> bool {
    list.split(' ').any(|known| known == name)
}

impl Shape {
    fn is_list(self) -> bool {
        matches!(self, Self::List(_) | Self::AnyList)
    }

    fn item(self) -> Self {
        if let Self::List(kind) = self { Self::One(kind) } else { Self::Unknown }
    }

    /// What is known of a value that has one of two shapes.
    fn or(self, other: Self) -> Self {
        match self == other {
            true => self,
            false if self.is_list() && other.is_list() => Self::AnyList,
            false => Self::Unknown,
        }
    }

    /// What is still known once something has been put in.
    fn filled(self) -> Self {
        self.or(Self::AnyList)
    }

    /// What a library's function gives, and what it hands to a function among its arguments.
    fn through(self, name: &str, builtin: Option<&Builtin>) -> (Self, Self) {
        match builtin {
            Some(it) if it.adds_field => (it.result.filled(), Self::Unknown),
            Some(it) if it.result != Self::Unknown => (it.result, Self::Unknown),
            _ if !self.is_list() => (Self::Unknown, Self::Unknown),
            _ if is_among(name, KEEPERS) => (self, self.item()),
            _ if is_among(name, PICKERS) => (self.item(), self.item()),
            _ if is_among(name, MAPPERS) => (Self::AnyList, self.item()),
            _ if is_among(name, VISITORS) => (Self::Unknown, self.item()),
            _ => (Self::Unknown, Self::Unknown),
        }
    }

    /// The shape of a field, or why there is none. `spelt` writes a key as the script's language does.
    fn field(self, key: &str, spelt: fn(&str) -> String) -> Result<Self, Slip> {
        let lacks = |what| Slip::plain(format!("{what} has no field `{}`", spelt(key)));
        let kind = match self {
            Self::Unknown => return Ok(self),
            Self::One(kind) => kind,
            Self::List(_) if self.item().field(key, spelt).is_ok() => {
                let help = "each of its records has one: go through them";
                return Err(lacks("a list").with_help(help));
            }
            _ => return Err(lacks("a list").of_kind(ErrorKind::UnknownMember)),
        };
        let keys: Vec<_> = kind.headings().iter().map(|it| it.key).collect();
        if keys.contains(&key) {
            Ok(match Slot::of(key).filter(|_| kind == RecordKind::Session) {
                Some(Slot::Hands) => Self::List(RecordKind::Hand),
                Some(Slot::Tags | Slot::Tables | Slot::Rounds) => Self::AnyList,
                _ => Self::Unknown,
            })
        } else if let Some(near) = nearest(key, &keys) {
            Err(lacks("this record").suggesting(Some(spelt(near))))
        } else {
            let keys = keys.into_iter().map(spelt).collect::<Vec<_>>().join(", ");
            Err(lacks("this record").with_help(format!("its fields are {keys}")))
        }
    }
}
