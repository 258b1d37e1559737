//! `require`, `use` and `import`.

use super::core::{self, left_out};
use super::namespace::Library;
use super::{Error, Lisp, Name, Result, Value};
use crate::source::Span;

fn misshapen() -> Error {
    Error::argument("require takes a quoted library, as in (require '[clojure.string :as str])")
}

/// The name that a spec begins with, and what follows it.
fn split(spec: &Value) -> Result<(Value, Vec<Value>)> {
    let mut parts =
        if spec.is_sequential() { spec.items()? } else { vec![spec.clone()] }.into_iter();
    let head = parts.next().filter(|head| head.symbol_name().is_some()).ok_or_else(misshapen)?;
    Ok((head, parts.collect()))
}

fn names(symbols: &Value) -> Result<Vec<&'static str>> {
    Ok(symbols.items()?.iter().filter_map(Value::symbol_name).collect())
}

impl Lisp {
    /// One argument of `require`: `library`, `[library :as alias :refer [names]]`, or a list of those
    /// after a prefix that they share.
    pub(super) fn require(&self, spec: &Value, prefix: &str, refers_all: bool) -> Result<()> {
        // A file that has changed is loaded anew in any case.
        if matches!(spec.keyword_name(), Some("reload" | "reload-all" | "verbose")) {
            return Ok(());
        }
        crate::guard::check()?;
        let (head, rest) = split(spec)?;
        let name = format!("{prefix}{}", head.to_plain()?);
        if rest.first().is_some_and(|first| first.keyword_name().is_none()) {
            let prefix = format!("{name}.");
            return rest.iter().try_for_each(|spec| self.require(spec, &prefix, refers_all));
        }
        if matches!(&rest[..], [option, _] if option.keyword_name() == Some("as-alias")) {
            return Ok(());
        }
        let library =
            self.load_library(&name, head.span()).map_err(|error| error.at(head.span()))?;
        self.refer(&name, &library, &rest, refers_all)
    }

    fn refer(&self, name: &str, library: &Library, options: &[Value], all: bool) -> Result<()> {
        let here = self.namespace();
        let alias = |alias| here.aliases.borrow_mut().insert(alias, library.clone());
        alias(Name::new(name).as_str());
        let mut referred = if all { library.members() } else { Vec::new() };
        let mut excluded = Vec::new();
        let mut renamed = Value::Nil;
        for option in options.chunks(2) {
            match (option[0].keyword_name(), option.get(1).ok_or_else(misshapen)?) {
                (Some("as"), short) => drop(alias(short.symbol_name().ok_or_else(misshapen)?)),
                (Some("refer"), Value::Keyword(_)) => referred = library.members(),
                (Some("refer" | "only"), members) => referred = names(members)?,
                (Some("exclude"), members) => excluded = names(members)?,
                (Some("rename"), new_names) => renamed = new_names.clone(),
                _ => return Err(Error::unsupported(option[0].glimpse() + " in require")),
            }
        }
        for member in referred.into_iter().filter(|member| !excluded.contains(member)) {
            let unknown = || self.unknown(Name::new(&format!("{name}/{member}")), &[]);
            let meaning = library.member(member).ok_or_else(unknown)?;
            let new_name = core::collections::get(&renamed, &Value::symbol(member))?;
            let local = new_name.and_then(|it| it.symbol_name()).unwrap_or(member);
            here.vars.borrow_mut().remove(local);
            here.referred.borrow_mut().insert(local, meaning);
        }
        Ok(())
    }

    fn load_library(&self, name: &str, from: Option<&Span>) -> Result<Library> {
        if let Some(library) = core::library(name) {
            Ok(Library::Core(library))
        } else if name.starts_with("clojure.") {
            Err(left_out::error(name, name))
        } else if self.namespace().is_called(name) {
            Ok(Library::User(self.namespace()))
        } else {
            let from = from.map(|span| &*span.source);
            self.host()?.require(&name.replace('.', "/"), from).map(Library::User)
        }
    }

    /// One argument of `import`: `java.util.Date` or `(java.util Date List)`. Only its use can fail.
    pub(super) fn import(&self, spec: &Value) -> Result<()> {
        let (head, classes) = split(spec)?;
        let head = head.to_plain()?;
        let in_package = |class: &Value| Ok(format!("{head}.{}", class.to_plain()?));
        let mut names = classes.iter().map(in_package).collect::<Result<Vec<_>>>()?;
        names.extend(classes.is_empty().then_some(head));
        for name in names.iter().map(|name| Name::new(name)) {
            let short = name.as_str().rsplit('.').next().unwrap_or_default();
            self.namespace().imports.borrow_mut().insert(short, name);
        }
        Ok(())
    }
}
