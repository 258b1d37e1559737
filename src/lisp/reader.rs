//! From source text to forms.

use std::ops::Range;
use std::rc::Rc;

use super::core::collections::add;
use super::core::left_out;
use super::data::{Map, Name, Seq, Symbol};
use super::token::{Kind, tokens};
use super::{Error, ErrorKind, Result, Value, literal};
use crate::source::{MOST_NESTING, Source, Span, too_deep};

/// Reads every form in `source`. Its lists and symbols remember their place.
pub fn read(source: &Rc<Source>) -> Result<Vec<Value>> {
    Ok(read_with_places(source)?.into_iter().map(|(form, _)| form).collect())
}

/// The same, with the place of each form, which a constant does not remember.
pub fn read_with_places(source: &Rc<Source>) -> Result<Vec<(Value, Span)>> {
    source.is_lisp.set(true);
    let forms = read_forms(&source.text, Some(source))?;
    Ok(forms.into_iter().map(|(form, bytes)| (form, Span::new(source, bytes))).collect())
}

/// Reads text that has no place of its own, so that errors point at the code that uses it.
pub fn read_unplaced(text: &str) -> Result<Vec<Value>> {
    Ok(read_forms(text, None)?.into_iter().map(|(form, _)| form).collect())
}

fn read_forms(text: &str, source: Option<&Rc<Source>>) -> Result<Vec<(Value, Range<usize>)>> {
    let mut reader = Reader {
        text,
        source,
        tokens: tokens(text),
        depth: 0,
        start: 0,
        end: 0,
        shorthand: None,
        keyed_depth: 0,
        namespaces: Vec::new(),
    };
    let mut forms = Vec::new();
    loop {
        match reader.next()? {
            Next::Form(form) => {
                reader.note_namespaces(&form)?;
                forms.push((form, reader.start..reader.end));
            }
            Next::End => return Ok(forms),
            Next::Close(at) => {
                let error = Error::plain(format!("this `{}` closes nothing", &text[at.clone()]));
                return Err(error.of_kind(ErrorKind::Unreadable).at(reader.span(at).as_ref()));
            }
        }
    }
}

enum Next {
    Form(Value),
    Close(Range<usize>),
    End,
}

/// The parameters that a `#( )` has used so far.
#[derive(Default)]
struct Shorthand {
    highest: usize,
    has_rest: bool,
    /// Tells its parameters from those of an equal function in the same set or map.
    suffix: String,
}

struct Reader<'a, Tokens> {
    text: &'a str,
    source: Option<&'a Rc<Source>>,
    tokens: Tokens,
    depth: usize,
    /// Where the last top-level form started.
    start: usize,
    /// Where the last token ended.
    end: usize,
    shorthand: Option<Shorthand>,
    /// How many sets and maps are open.
    keyed_depth: usize,
    /// What each alias in the text's `ns` stands for; the empty one, for the namespace itself.
    namespaces: Vec<(&'static str, &'static str)>,
}

impl<Tokens: Iterator<Item = (Kind, Range<usize>)>> Reader<'_, Tokens> {
    fn span(&self, bytes: Range<usize>) -> Option<Span> {
        self.source.map(|source| Span::new(source, bytes))
    }

    fn next(&mut self) -> Result<Next> {
        while let Some((kind, at)) = self.tokens.next() {
            self.end = at.end;
            if kind == Kind::Close {
                return Ok(Next::Close(at));
            }
            if self.depth == 0 {
                self.start = at.start;
            }
            self.depth += 1;
            let form =
                self.form(kind, at.clone()).map_err(|error| error.at(self.span(at).as_ref()))?;
            self.depth -= 1;
            if let Some(form) = form {
                return Ok(Next::Form(form));
            }
        }
        Ok(Next::End)
    }

    /// The form that starts with this token; none for a comment.
    fn form(&mut self, kind: Kind, at: Range<usize>) -> Result<Option<Value>> {
        if self.depth > MOST_NESTING {
            return Err(Error::plain(too_deep()));
        }
        let token = &self.text[at.clone()];
        Ok(Some(match kind {
            Kind::Comment | Kind::Close => return Ok(None),
            Kind::Prefix => return self.prefixed(token, at),
            Kind::Open => self.collection(token, at.start)?,
            Kind::Unfinished => {
                return Err(Error::plain("this string is never closed").with_help("end it with \""));
            }
            Kind::Quoted if token.starts_with('#') => literal::regex(&token[2..token.len() - 1])?,
            Kind::Quoted => literal::string(&token[1..token.len() - 1])?,
            Kind::Char => literal::character(&token[1..])?,
            Kind::Word => self.word(token, at)?,
        }))
    }

    fn prefixed(&mut self, prefix: &str, at: Range<usize>) -> Result<Option<Value>> {
        let Next::Form(form) = self.next()? else {
            return Err(Error::plain(format!("`{prefix}` needs a form after it")));
        };
        let head = match prefix {
            "'" => "quote",
            "`" => "syntax-quote",
            "~" => "clojure.core/unquote",
            "~@" => "clojure.core/unquote-splicing",
            "@" => "clojure.core/deref",
            "#'" => "var",
            "^" => return self.with_meta(form).map(Some),
            _ => return Ok(None),
        };
        Ok(Some(Seq::list(vec![Value::symbol(head), form], self.span(at.start..self.end))))
    }

    /// The next form, with the metadata that `^` has put before it.
    fn with_meta(&mut self, meta: Value) -> Result<Value> {
        let Next::Form(form) = self.next()? else {
            return Err(Error::plain("metadata needs a form after it"));
        };
        let more = match meta {
            Value::Keyword(_) => Value::pair(meta, Value::True),
            Value::Map(_) => meta,
            // A type hint means nothing here.
            _ => return Ok(form),
        };
        let mut all = Value::Map(form.meta().unwrap_or_default());
        add(&mut all, more)?;
        Ok(form.clone().with_meta(all.into_meta()?).unwrap_or(form))
    }

    /// An `ns` form says what `::name` and `::alias/name` mean after it.
    fn note_namespaces(&mut self, form: &Value) -> Result<()> {
        let listed =
            |form: &Value| if form.is_sequential() { form.items() } else { Ok(Vec::new()) };
        let [head, name, clauses @ ..] = &listed(form)?[..] else { return Ok(()) };
        if head.symbol_name() != Some("ns") {
            return Ok(());
        }
        self.namespaces = name.symbol_name().map(|name| ("", name)).into_iter().collect::<Vec<_>>();
        for clause in clauses {
            for spec in listed(clause)? {
                let spec = listed(&spec)?;
                let is_as =
                    |two: &&[Value]| matches!(two[0].keyword_name(), Some("as" | "as-alias"));
                let alias = spec.windows(2).find(is_as).and_then(|two| two[1].symbol_name());
                self.namespaces.extend(alias.zip(spec.first().and_then(Value::symbol_name)));
            }
        }
        Ok(())
    }

    fn own_keyword(&self, name: &str) -> Value {
        let (alias, local) = name.split_once('/').unwrap_or(("", name));
        Value::keyword(&match self.namespaces.iter().find(|(known, _)| *known == alias) {
            Some((_, namespace)) => format!("{namespace}/{local}"),
            None => format!("user/{name}"),
        })
    }

    fn collection(&mut self, open: &str, start: usize) -> Result<Value> {
        let suffix = || if self.keyed_depth > 0 { format!("_{start}") } else { String::new() };
        let shorthand =
            (open == "#(").then(|| Shorthand { suffix: suffix(), ..Shorthand::default() });
        if shorthand.and_then(|new| self.shorthand.replace(new)).is_some() {
            return Err(Error::plain("one #( ) cannot be inside another")
                .with_help("write one as (fn [x] …)"));
        }
        let is_keyed = usize::from(open.ends_with('{'));
        self.keyed_depth += is_keyed;
        let items = self.items(open)?;
        self.keyed_depth -= is_keyed;
        let span = self.span(start..self.end);
        match open {
            "(" => Ok(Seq::list(items, span)),
            "[" => Ok(Value::vector(items)),
            "{" => map_literal(&items),
            "#{" => set_literal(&items),
            _ => {
                let Shorthand { highest, has_rest, suffix } =
                    self.shorthand.take().unwrap_or_default();
                let numbered = (1..=highest).map(|place| format!("%{place}{suffix}"));
                let rest = ["&".to_owned(), format!("%&{suffix}")].into_iter().filter(|_| has_rest);
                let params = numbered.chain(rest).map(|name| Value::symbol(&name)).collect();
                let head = Value::symbol("clojure.core/fn");
                let body = Seq::list(items, span.clone());
                Ok(Seq::list(vec![head, Value::vector(params), body], span))
            }
        }
    }

    fn items(&mut self, open: &str) -> Result<Vec<Value>> {
        let close = match open {
            "(" | "#(" => ")",
            "[" => "]",
            _ => "}",
        };
        let mut items = Vec::new();
        loop {
            match self.next()? {
                Next::Form(item) => items.push(item),
                Next::Close(at) if self.text[at.clone()] == *close => return Ok(items),
                Next::Close(at) => {
                    let found = &self.text[at.clone()];
                    let message =
                        format!("expected `{close}` to close `{open}`, but found `{found}`");
                    return Err(Error::plain(message).at(self.span(at).as_ref()));
                }
                Next::End => {
                    return Err(Error::plain(format!("this `{open}` is never closed"))
                        .of_kind(ErrorKind::Unreadable)
                        .with_help(format!("add a `{close}`")));
                }
            }
        }
    }

    fn word(&mut self, word: &str, at: Range<usize>) -> Result<Value> {
        Ok(match word {
            "nil" => Value::Nil,
            "true" => Value::True,
            "false" => Value::False,
            "##Inf" => Value::from(f64::INFINITY),
            "##-Inf" => Value::from(f64::NEG_INFINITY),
            "##NaN" => Value::from(f64::NAN),
            ":" | "::" => return Err(Error::plain("a keyword needs a name after its colon")),
            _ if literal::looks_like_number(word) => literal::number(word)?,
            _ if word.starts_with('#') => {
                let error = left_out::error(format_args!("the reader syntax {word}"), word);
                return Err(error.of_kind(ErrorKind::Unreadable));
            }
            _ if word.starts_with("::") => self.own_keyword(&word[2..]),
            _ if word.starts_with(':') => Value::keyword(&word[1..]),
            _ => {
                let name = self.symbol_name(word);
                Value::Symbol(Rc::new(Symbol { name, span: self.span(at), meta: None }))
            }
        })
    }

    fn symbol_name(&mut self, word: &str) -> Name {
        let (Some(shorthand), Some(place)) = (&mut self.shorthand, word.strip_prefix('%')) else {
            return Name::new(word);
        };
        let place = if place.is_empty() { "1" } else { place };
        if place != "&" && place.parse::<u8>().is_err() {
            return Name::new(word);
        }
        shorthand.has_rest |= place == "&";
        shorthand.highest = shorthand.highest.max(place.parse::<u8>().map_or(0, usize::from));
        Name::new(&format!("%{place}{}", shorthand.suffix))
    }
}

/// The map `{key value …}`.
pub fn map_literal(items: &[Value]) -> Result<Value> {
    let (pairs, []) = items.as_chunks() else {
        return Err(Error::argument("a map needs a value for every key"));
    };
    distinctly(Map::default(), pairs.iter().map(|[key, value]| (key, value))).map(Value::from)
}

/// The set `#{member …}`.
pub fn set_literal(items: &[Value]) -> Result<Value> {
    let set = distinctly(Map::hashed(), items.iter().map(|member| (member, &Value::Nil)))?;
    Ok(Value::Set(Rc::new(set)))
}

/// Fills an empty map, and refuses a key that comes twice.
fn distinctly<'a>(
    mut map: Map,
    entries: impl Iterator<Item = (&'a Value, &'a Value)>,
) -> Result<Map> {
    for (index, (key, value)) in entries.enumerate() {
        map.insert(key.clone(), value.clone())?;
        if map.len() == index {
            return Err(Error::argument(format!("Duplicate key: {}", key.glimpse())));
        }
    }
    Ok(map)
}
