//! Code that tells a trace what it does.
//!
//! The analyser leaves notes on whatever the user wrote. They are taken out of the code that
//! usually runs, and a copy that has them is compiled when a trace first reaches it.

use std::cell::OnceCell;
use std::rc::Rc;

use super::analyze::Analyzer;
use super::calls::emit_call;
use super::emit::{Operand, emit, eval_all};
use super::expr::{Expr, Slot};
use super::liveness::mark_last_uses;
use crate::lisp::Value;
use crate::lisp::function::Code;
use crate::source::Span;
use crate::trace::{self, Bindings, Event, HOLE, MOST_ITEMS, Shown};

pub struct Note {
    kind: Kind,
    /// A name for each part but the last.
    names: Vec<Rc<str>>,
    span: Span,
}

pub enum Kind {
    Call(Rc<str>),
    /// Parameters of a function that a macro has made, such as `for`.
    Names,
    Loop,
    Turn,
    /// The last part's value gets this name.
    Binding(Rc<str>),
    Test(Rc<str>),
    Branch(Rc<str>),
    /// A call that may be a built-in's, by the head of its form.
    Part(Value),
}

pub struct Traced {
    body: Expr,
    code: OnceCell<Code>,
}

impl Traced {
    /// Takes the notes out of `body`, and keeps them if it had any.
    pub fn split_from(body: &mut Expr) -> Option<Box<Self>> {
        let traced = Box::new(Self { body: body.clone(), code: OnceCell::new() });
        strip(body).then_some(traced)
    }

    pub fn code(&self) -> &Code {
        self.code.get_or_init(|| {
            let mut body = self.body.clone();
            mark_last_uses(&mut body);
            emit(body).into_code()
        })
    }
}

fn strip(expr: &mut Expr) -> bool {
    let mut had_notes = false;
    while let Expr::Noted { parts, .. } = expr {
        *expr = parts.pop().unwrap_or(Expr::NIL);
        had_notes = true;
    }
    expr.children().into_iter().fold(had_notes, |had_notes, child| strip(child) | had_notes)
}

/// The code of a form, if the user wrote it.
fn code_of(form: &Value) -> Option<Rc<str>> {
    form.span().map(|span| trace::excerpt(&span.source.text[span.bytes.clone()]))
}

impl Analyzer<'_> {
    /// `body` with a note, and with the values of those `patterns` that the user wrote.
    pub fn noted(&self, kind: Kind, locals: &[(Value, Slot)], body: Expr) -> Expr {
        let is_told = |(pattern, _): &&(Value, Slot)| {
            matches!(kind, Kind::Call(_)) || pattern.span().is_some()
        };
        let told = locals.iter().filter(is_told);
        let names = told.clone().map(|it| it.0.symbol_name().unwrap_or_default().into()).collect();
        let mut parts: Vec<_> = told.map(|(_, slot)| Expr::local(*slot)).collect();
        match self.span.clone() {
            Some(span) if !(matches!(kind, Kind::Names) && parts.is_empty()) => {
                parts.push(body);
                Expr::Noted { note: Rc::new(Note { kind, names, span }), parts }
            }
            _ => body,
        }
    }

    /// `value`, told of under the name of `symbol` if the user wrote that.
    pub fn named(&self, symbol: &Value, prefix: &str, value: Expr) -> Expr {
        match symbol.symbol_name().filter(|name| *name != "_") {
            Some(name) => at(symbol.span(), Kind::Binding(format!("{prefix}{name}").into()), value),
            None => value,
        }
    }

    /// `call` with a note, if the user wrote it and not all of its arguments are constants.
    pub fn told_call(&self, head: &Value, call: Expr) -> Expr {
        let Expr::Call { callee, args, .. } = &call else { return call };
        let is_told = matches!(**callee, Expr::Constant(_) | Expr::Global { .. })
            && args.iter().any(|arg| !matches!(arg, Expr::Constant(_)))
            && !matches!(head.symbol_name(), Some("print" | "println" | "prn"));
        let span = if head.keyword_name().is_some() { self.span.as_ref() } else { head.span() };
        at(span.filter(|_| is_told), Kind::Part(head.clone()), call)
    }

    /// An `if` that tells of its test or, where a macro has made that, of the branch that it takes.
    pub fn told_choice(&self, forms: &[Value], [test, then, otherwise]: [Expr; 3]) -> Expr {
        if let Some(code) = code_of(&forms[0]) {
            return Expr::choice(at(forms[0].span(), Kind::Test(code), test), then, otherwise);
        }
        let branch = |form: Option<&Value>, expr: Expr| match form.filter(|form| !form.is_nil()) {
            Some(form @ (Value::Seq(_) | Value::Symbol(_))) => match code_of(form) {
                Some(code) => at(form.span(), Kind::Branch(code), expr),
                None => expr,
            },
            Some(Value::Core(_)) | None => expr,
            Some(literal) => {
                at(self.span.as_ref(), Kind::Branch(trace::excerpt(&literal.glimpse())), expr)
            }
        };
        Expr::choice(test, branch(forms.get(1), then), branch(forms.get(2), otherwise))
    }
}

fn at(span: Option<&Span>, kind: Kind, expr: Expr) -> Expr {
    let Some(span) = span.cloned() else { return expr };
    Expr::Noted { note: Rc::new(Note { kind, names: Vec::new(), span }), parts: vec![expr] }
}

/// Writing a lazy sequence must not compute it.
fn shown(value: &Value) -> Shown {
    match value.clone() {
        Value::Seq(seq) if seq.known_length().is_none() => {
            Shown::Later(Rc::new(move || Value::Seq(Rc::clone(&seq)).glimpse_of(MOST_ITEMS)))
        }
        other => Shown::Text(other.glimpse_of(MOST_ITEMS)),
    }
}

/// To keep a lazy sequence for later is to keep all its items, so only one that `is_kept` is.
fn shown_in_part(value: &Value, is_kept: bool) -> Shown {
    match value {
        Value::Core(_) | Value::Closure(_) | Value::Native(_) => {
            Shown::Text(value.function_name().to_owned())
        }
        _ if is_kept => shown(value),
        _ => Shown::Text(value.glimpse_of(MOST_ITEMS)),
    }
}

fn emit_part(function: String, at: Span, call: Expr) -> Operand {
    let Expr::Call { callee, args, span, watch } = call else { return emit(call) };
    let pattern = format!("({function}{})", format!(" {HOLE}").repeat(args.len())).into();
    let told = |(place, arg): (usize, Operand)| {
        Operand::code(move |frame| {
            arg.eval(frame).inspect(|value| {
                let is_kept = matches!(value, Value::Seq(seq) if Rc::strong_count(seq) > 1);
                trace::operand(place, shown_in_part(value, is_kept));
            })
        })
    };
    let args = args.into_iter().map(emit).enumerate().map(told).collect();
    let call = emit_call(*callee, args, span, watch);
    let is_endless = matches!(function.as_str(), "cycle" | "iterate" | "repeat");
    Operand::code(move |frame| {
        let (done, operands) = trace::with_operands(|| call.eval(frame));
        // What is made from a short collection is taken to be short.
        let is_short = match operands.last() {
            Some(Shown::Text(text)) => text.ends_with([']', ')', '}', '"']) && !text.contains('…'),
            last => last.is_some(),
        };
        let is_kept = (is_short && !is_endless) || function == "take";
        let value = done.as_ref().ok().map(|it| shown_in_part(it, is_kept));
        trace::part((&function, &pattern), operands, value, Some(&at));
        done
    })
}

pub fn emit_noted(note: Rc<Note>, mut parts: Vec<Expr>) -> Operand {
    let body = parts.pop().unwrap_or(Expr::NIL);
    let body = match &note.kind {
        Kind::Part(head) => return emit_part(head.glimpse(), note.span.clone(), body),
        _ => emit(body),
    };
    let locals: Vec<Operand> = parts.into_iter().map(emit).collect();
    Operand::code(move |frame| {
        let values: Vec<Shown> = eval_all(&locals, frame)?.iter().map(shown).collect();
        let bindings = || -> Bindings { note.names.iter().cloned().zip(values.clone()).collect() };
        let span = Some(&note.span);
        let tell = |event| trace::note(event, span);
        let mut run = || body.eval(frame);
        match &note.kind {
            Kind::Call(name) => {
                trace::call((name, values, true), span, run, |it| it.as_ref().ok().map(shown))
            }
            Kind::Part(_) => run(),
            Kind::Loop => trace::repeating(run),
            Kind::Turn => trace::turn(bindings(), span, run),
            Kind::Names => {
                tell(Event::Bindings(bindings()));
                run()
            }
            Kind::Branch(code) => {
                tell(Event::Branch { code: code.clone() });
                run()
            }
            Kind::Binding(name) => {
                run().inspect(|value| tell(Event::Bindings(vec![(name.clone(), shown(value))])))
            }
            Kind::Test(code) => run().inspect(|value| {
                tell(Event::Test { code: code.clone(), holds: value.is_truthy() })
            }),
        }
    })
}
