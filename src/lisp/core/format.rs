//! `format`, with the directives of Java's formatter that scripts use.

use crate::guard;
use crate::lisp::{Error, Result, Value};
use crate::report::{fixed, with_thousands};

/// `%[flags][width][.precision]conversion`.
struct Directive<'a> {
    flags: &'a str,
    width: usize,
    precision: Option<usize>,
    conversion: char,
}

pub fn format(args: &[Value]) -> Result<String> {
    let mut out = String::new();
    let mut rest = args[0].as_str()?;
    let mut values = args[1..].iter();
    while let Some((before, after)) = rest.split_once('%') {
        out.push_str(before);
        rest = after;
        let numbered = take_position(&mut rest);
        let directive = Directive::take(&mut rest)?;
        guard::reserve(directive.width.saturating_add(directive.precision.unwrap_or(0)))?;
        let missing =
            || Error::argument(format!("format has no value for %{}", directive.conversion));
        let text = match directive.conversion {
            '%' => "%".to_owned(),
            'n' => "\n".to_owned(),
            _ => {
                let value = numbered.map_or_else(|| values.next(), |place| args.get(place));
                directive.convert(value.ok_or_else(missing)?)?
            }
        };
        out.push_str(&directive.pad(text));
    }
    Ok(out + rest)
}

/// The `2$` of `%2$s`.
fn take_position(rest: &mut &str) -> Option<usize> {
    let (digits, after) = rest.split_once('$')?;
    let position = digits.parse().ok()?;
    *rest = after;
    Some(position)
}

fn take_while<'a>(rest: &mut &'a str, wanted: impl Fn(char) -> bool) -> &'a str {
    let (taken, after) = rest.split_at(rest.find(|c| !wanted(c)).unwrap_or(rest.len()));
    *rest = after;
    taken
}

impl<'a> Directive<'a> {
    fn take(rest: &mut &'a str) -> Result<Self> {
        let flags = take_while(rest, |c| "-+0, ".contains(c));
        let width = take_while(rest, |c| c.is_ascii_digit()).parse().unwrap_or(0);
        let precision = take_while(rest, |c| c == '.' || c.is_ascii_digit());
        let precision = precision.trim_start_matches('.').parse().ok();
        let unfinished = || Error::argument("the pattern ends in %; write %% for the sign");
        let conversion = rest.chars().next().ok_or_else(unfinished)?;
        *rest = &rest[conversion.len_utf8()..];
        Ok(Self { flags, width, precision, conversion })
    }

    fn convert(&self, value: &Value) -> Result<String> {
        let places = self.precision.unwrap_or(6);
        let text = match (self.conversion.to_ascii_lowercase(), value) {
            ('b', _) => value.is_truthy().to_string(),
            (_, Value::Nil) => "null".to_owned(),
            ('s', _) | ('c', Value::Char(_)) => {
                value.to_plain()?.chars().take(self.precision.unwrap_or(usize::MAX)).collect()
            }
            ('d', Value::Int(whole)) => self.signed(whole.to_string()),
            ('d', Value::Big(whole)) => self.signed(whole.to_string()),
            ('x', Value::Int(whole)) => format!("{whole:x}"),
            ('o', Value::Int(whole)) => format!("{whole:o}"),
            ('f', Value::Float(_) | Value::Foreign(_)) => {
                self.signed(fixed(value.as_float()?, places))
            }
            ('e', Value::Float(float)) => self.signed(scientific(float.get(), places.min(300))),
            ('d' | 'x' | 'o' | 'f' | 'e' | 'c', _) => {
                let message = format!("%{} cannot format {}", self.conversion, value.describe());
                let help = "%d takes an integer, %f a float (see `double`), and %s anything";
                return Err(Error::argument(message).with_help(help));
            }
            _ => return Err(Error::unsupported(format_args!("%{} in format", self.conversion))),
        };
        Ok(if self.conversion.is_ascii_uppercase() { text.to_uppercase() } else { text })
    }

    fn signed(&self, number: String) -> String {
        let number = if self.flags.contains(',') { with_thousands(&number) } else { number };
        match self.flags.chars().find(|flag| matches!(flag, '+' | ' ')) {
            Some(sign) if !number.starts_with('-') => format!("{sign}{number}"),
            _ => number,
        }
    }

    fn pad(&self, mut text: String) -> String {
        let (at, filler) = if self.flags.contains('-') {
            (text.len(), " ")
        } else if self.flags.contains('0') {
            (usize::from(text.starts_with(['-', '+', ' '])), "0")
        } else {
            (0, " ")
        };
        text.insert_str(at, &filler.repeat(self.width.saturating_sub(text.chars().count())));
        text
    }
}

fn scientific(float: f64, places: usize) -> String {
    let text = format!("{float:.places$e}");
    let Some((digits, power)) = text.split_once('e') else { return text };
    format!("{digits}e{:+03}", power.parse::<i32>().unwrap_or(0))
}
