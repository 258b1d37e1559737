//! What a script needs from its surroundings: arguments, input, errors, an exit status and chance.

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;

use rhai::{Array, Dynamic, Engine, EvalAltResult};

use super::context::stopped;
use super::{Builtin, Call, CallResult, Context, Example, PLAIN, notation, reader};
use crate::games::random::Random;
use crate::guard::{self, Stop};
use crate::platform::FileError;

pub static BUILTINS: &[Builtin] = &[
    Builtin {
        name: "args",
        params: &[],
        doc: "The words after the script's name on the command line.",
        example: Example { rhai: "args()", lisp: "(args)", gives: "[]" },
        run: |call| Ok(call.context.args.clone().into()),
        ..PLAIN
    },
    Builtin {
        name: "lines",
        params: &["path?"],
        doc: "The lines of a file, or of standard input, read one at a time. \
              In Rhai, loop over them or call `.to_array()`; in Lisp they are a lazy sequence.",
        example: Example {
            rhai: "for line in lines() { print(line) }",
            lisp: "(doseq [line (lines)] (println line))",
            gives: "",
        },
        run: lines,
        ..PLAIN
    },
    Builtin {
        name: "eprint",
        params: &["value"],
        doc: "Prints the value and a line end to standard error.",
        example: Example {
            rhai: r#"eprint("no such table")"#,
            lisp: r#"(eprint "no such table")"#,
            gives: "",
        },
        run: |call| {
            call.context.print_error(&notation::plain(call.rhai, call.given(0).value))?;
            Ok(Dynamic::UNIT)
        },
        ..PLAIN
    },
    Builtin {
        name: "exit",
        params: &["status?"],
        doc: "Ends the program with a status from 0 (success, the default) to 255.",
        example: Example {
            rhai: "if args().len() > 1 { exit(2) }",
            lisp: "(when (next (args)) (exit 2))",
            gives: "",
        },
        run: |call| {
            let status = call.optional(0).map_or(Ok(0), |status| status.int())?;
            let status = u8::try_from(status).map_err(|_| call.given(0).wrong("from 0 to 255"))?;
            Err(guard::halt(Stop::Exit(status)).into())
        },
        ..PLAIN
    },
    Builtin {
        name: "random_int",
        params: &["low", "high"],
        doc: "A random whole number from `low` to `high`, both included.",
        example: Example {
            rhai: "seed_random(1); random_int(1, 13)",
            lisp: "(seed-random 1) (random-int 1 13)",
            gives: "",
        },
        run: |call| {
            let low = call.given(0).int()?;
            let high = call.given(1).int()?;
            if high < low {
                return Err(call.given(1).wrong(&format!("at least {low}")));
            }
            Ok(low
                .wrapping_add_unsigned(call.context.random.borrow_mut().up_to(high.abs_diff(low)))
                .into())
        },
        ..PLAIN
    },
    Builtin {
        name: "seed_random",
        params: &["seed"],
        doc: "Makes all later chance, in both languages, the same on every run and platform.",
        example: Example { rhai: "seed_random(7)", lisp: "(seed-random 7)", gives: "" },
        run: |call| {
            call.context.random.replace(Random::seeded(call.given(0).int()? as u64));
            Ok(Dynamic::UNIT)
        },
        ..PLAIN
    },
];

/// A stream of lines. Its copies share their place in it.
#[derive(Clone)]
pub struct Lines(Rc<dyn Fn() -> Result<Option<String>, FileError>>);

impl Lines {
    pub fn read(&self) -> Result<Option<String>, String> {
        (self.0)().map_err(|error| error.to_string())
    }
}

impl Iterator for Lines {
    type Item = Result<Dynamic, Box<EvalAltResult>>;

    fn next(&mut self) -> Option<Self::Item> {
        let line =
            self.read().map_err(|message| guard::halted().map_or_else(|| message.into(), stopped));
        line.map(|line| line.map(Dynamic::from)).transpose()
    }
}

fn lines(call: &Call) -> CallResult {
    if call.optional(0).is_none() {
        let console = Rc::clone(&call.context.console);
        let read = move || {
            console.read_line().map_err(|cause| FileError::new("read", "standard input", cause))
        };
        return Ok(Dynamic::from(Lines(Rc::new(read))));
    }
    let path = call.given(0).text()?;
    let reader = RefCell::new(call.context.platform.files.lines(Path::new(&path))?);
    Ok(Dynamic::from(Lines(Rc::new(move || {
        reader
            .borrow_mut()
            .next_line()
            .map_err(|cause| FileError::new("read", path.as_str(), cause))
    }))))
}

pub fn install(engine: &mut Engine, context: &Rc<Context>) {
    engine.register_type_with_name::<Lines>("lines").register_iterator_result::<Lines, Dynamic>();
    reader("to_array")
        .register_into_engine(engine, |lines: Lines| lines.collect::<Result<Array, _>>());
    // A failed write halts the entry, so there is nothing more to do about it here.
    let output = Rc::clone(context);
    engine.on_print(move |text| {
        let _ = output.print(&[text, "\n"].concat());
    });
    let output = Rc::clone(context);
    engine.on_debug(move |text, _, _| {
        let _ = output.print_error(text);
    });
}
