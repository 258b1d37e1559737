//! The forms that the compiler itself knows.

use super::analyze::{Analyzer, Position};
use super::binding::{Bindings, local_name};
use super::defining::Definer;
use super::expr::Expr;
use super::origin::{head_of, is_there_to_fail};
use super::quoting;
use crate::lisp::core::special;
use crate::lisp::{Class, Definition, Error, Result, Value};

#[rustfmt::skip]
pub static FORMS: &[Definition] = &[
    special("quote", "form", "The form itself, unevaluated; also written 'form.",
        |_, args, _| Ok(Expr::Constant(args[0].clone()))),
    special("syntax-quote", "form", "A template with ~ and ~@ holes; written `form.",
        |this, args, _| this.inner(&quoting::expand(this.lisp, &args[0])?)),
    special("if", "test then else?", "`then` if the test is neither nil nor false, otherwise `else`.",
        |this, args, position| this.if_form(args, position)),
    special("do", "& body", "Runs the forms in order and gives the last one's value.",
        |this, args, position| this.body(args, position)),
    special("and", "& forms", "The first value that is nil or false, or else the last.",
        |this, args, position| this.until(false, args, position)),
    special("or", "& forms", "The first value that is neither nil nor false, or else the last.",
        |this, args, position| this.until(true, args, position)),
    special("let", "bindings & body", "Runs the body with names for values: (let [a 1 b 2] …).",
        |this, args, position| this.let_form(args, position)),
    special("fn", "params & body", "A function; it may have a name first, or several arities.",
        |this, args, position| this.fn_form(args, position)),
    special("fn*", "params & body", "The same as `fn`.",
        |this, args, position| this.fn_form(args, position)),
    special("letfn", "functions & body", "Runs the body with local functions that may call each other.",
        |this, args, position| this.letfn_form(args, position)),
    special("loop", "bindings & body", "Like `let`, but `recur` starts the body again with new values.",
        |this, args, position| this.loop_form(args, position)),
    special("recur", "& values", "Goes back to the top of the loop or function, with these values.",
        |this, args, position| this.recur_form(args, position)),
    special("for", "bindings form", "A lazy sequence of the form's values; takes :let, :when and :while.",
        |this, args, position| this.for_form(args, position)),
    special("doseq", "bindings & body", "Runs the body for each item; takes :let, :when and :while.",
        |this, args, position| this.doseq_form(args, position)),
    special("def", "name doc? value?", "Gives a value a global name.",
        |this, args, _| this.def_form(args)),
    special("defn", "name params & body", "Defines a function; a docstring may follow the name.",
        |this, args, _| this.defn_form(args, Definer::Function)),
    special("defn-", "name params & body", "Like `defn`, for a helper. It is marked :private, but not hidden.",
        |this, args, _| this.defn_form(args, Definer::Helper)),
    special("defmacro", "name params & body", "Defines a function that is given code and gives code.",
        |this, args, _| this.defn_form(args, Definer::Macro)),
    special("var", "name", "The var behind a global name; also written #'name.",
        |this, args, _| this.var_form(&args[0])),
    special("new", "class & args", "A new exception or record; also written (Class. args…).",
        |this, args, _| this.new_form(&args[0], &args[1..])),
    special(".", "target member & args", "Calls a Java member; also written (.member target) or (Class/member).",
        |this, args, _| this.dot_form(args)),
    special("try", "& body", "Runs the body, with (catch Class e …) and (finally …) clauses at its end.",
        |this, args, _| this.try_form(args)),
    special("catch", "class name & body", "In a `try`: runs the body if an exception of the class was thrown.",
        |_, _, _| Err(Error::plain("catch belongs directly inside a try"))),
    special("finally", "& body", "Last in a `try`: runs the body whether or not anything was thrown.",
        |_, _, _| Err(Error::plain("finally belongs directly inside a try"))),
];

impl Analyzer<'_> {
    fn if_form(&mut self, args: &[Value], position: Position) -> Result<Expr> {
        self.judge_condition(&args[0]);
        let test = self.inner(&args[0])?;
        let test = self.watched_test(args, test);
        let then = self.form(&args[1], position)?;
        let otherwise = self.body(&args[2..], position)?;
        Ok(self.told_choice(args, [test, then, otherwise]))
    }

    fn until(&mut self, truthy: bool, args: &[Value], position: Position) -> Result<Expr> {
        let Some((last, tests)) = args.split_last() else {
            return Ok(if truthy { Expr::NIL } else { Expr::Constant(true.into()) });
        };

        let mut parts = Vec::new();
        for test in tests {
            self.judge_condition(test);
            parts
                .push(self.form(test, if truthy { Position::Defaulted } else { Position::Inner })?);
        }
        parts.push(self.form(last, position)?);
        Ok(Expr::Until { truthy, parts })
    }

    fn try_form(&mut self, args: &[Value]) -> Result<Expr> {
        let mut body = Vec::new();
        let mut catches = Vec::new();
        let mut finally = None;
        let is_clause = |form: &&Value| matches!(head_of(form), Some("catch" | "finally"));
        let body_length = args.iter().take_while(|form| !is_clause(form)).count();

        // A `try` that a macro made, as `is` does, says nothing about the code in it.
        let outside = self.origin.clone();
        let mut inside = outside.clone();
        if self.is_written {
            inside.is_tried |= args.iter().any(|form| head_of(form) == Some("catch"));
            inside.is_doomed |= is_there_to_fail(args, !self.locals().is_empty());
        }

        for (index, form) in args.iter().enumerate() {
            self.origin = if index < body_length { inside.clone() } else { outside.clone() };
            let items = form.as_list()?;
            match (items.first().and_then(Value::symbol_name), &items[..]) {
                (Some("catch"), [_, class, name, handler @ ..]) if finally.is_none() => {
                    let unknown = || Error::unsupported(format!("catching {}", class.glimpse()));
                    let known = class.symbol_name().and_then(Class::named);
                    let class = known.ok_or_else(|| unknown().at(class.span()))?;
                    catches.push(self.scoped(|this| {
                        let slot = this.new_slot();
                        local_name(name)?;
                        this.name_slot(name, slot, &mut Bindings::new())?;
                        Ok((class, slot, this.body(handler, Position::Inner)?))
                    })?);
                }
                (Some("finally"), _) if finally.is_none() => {
                    finally = Some(self.body(&items[1..], Position::Inner)?)
                }
                (head, _) if head != Some("catch") && catches.is_empty() && finally.is_none() => {
                    let is_last = index + 1 == body_length;
                    let position = if is_last { Position::Inner } else { self.statement(form) };
                    body.push(self.form(form, position)?)
                }
                _ => {
                    let message =
                        "try takes a body, then any (catch Class e …), then one (finally …)";
                    return Err(Error::argument(message));
                }
            }
        }
        let [body, finally] = [Expr::Do(body), finally.unwrap_or(Expr::NIL)].map(Box::new);
        Ok(Expr::Try { body, catches, finally })
    }
}
