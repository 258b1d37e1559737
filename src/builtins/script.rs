//! What a script needs from its surroundings: arguments, input, errors, an exit status and chance.

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;

use rhai::{Dynamic, Engine};

use super::files::named_encoding;
use super::{Call, CallResult, Context, Stream, builtins, notation};
use crate::games::random::Random;
use crate::guard::{self, Stop};
use crate::platform::FileError;

builtins! {
    /// The words after the script's name on the command line.
    args(), is_pure: true, result: AnyList;
    > "args()" > "(args)" = "[]"
    |call| Ok(call.context.args.clone().into());

    /// The lines of a file, or of standard input, read one at a time. In Rhai, loop over them or
    /// call `.to_array()`; in Lisp they are a lazy sequence. The one option is a file's `encoding`.
    lines("path?", "options?"), keys: &[&["encoding"]];
    > "for line in lines() { print(line) }" > "(doseq [line (lines)] (println line))" = ""
    lines;

    /// Prints the value and a line end to standard error.
    eprint("value");
    > r#"eprint("no such table")"# > r#"(eprint "no such table")"# = ""
    |call| {
        call.context.print_error(&notation::plain(call.rhai, call.given(0).value))?;
        Ok(Dynamic::UNIT)
    };

    /// Ends the program with a status from 0 (success, the default) to 255.
    exit("status?");
    > "if args().len() > 1 { exit(2) }" > "(when (next (args)) (exit 2))" = ""
    |call| {
        let status = call.optional(0).map_or(Ok(0), |status| status.int())?;
        let status = u8::try_from(status).map_err(|_| call.given(0).wrong("from 0 to 255"))?;
        Err(guard::halt(Stop::Exit(status)).into())
    };

    /// A random whole number from `low` to `high`, both included.
    random_int("low", "high");
    > "seed_random(1); random_int(1, 13)" > "(seed-random 1) (random-int 1 13)" = ""
    |call| {
        let low = call.given(0).int()?;
        let high = call.given(1).int()?;
        if high < low {
            return Err(call.given(1).wrong(&format!("at least {low}")));
        }
        let offset = call.context.random.borrow_mut().up_to(high.abs_diff(low));
        Ok(low.wrapping_add_unsigned(offset).into())
    };

    /// A random float from 0 up to but not including 1.
    random();
    > "random() < 1.0" > "(< (random) 1.0)" = "true"
    |call| Ok(call.context.random.borrow_mut().fraction().into());

    /// A copy of the list in a random order.
    shuffle("list"), is_pure: true, result: AnyList, in_lisp: Absent;
    > "shuffle([7, 7])" > "(shuffle [7 7])" = "[7, 7]"
    |call| {
        let mut items = call.given(0).list()?.clone();
        call.context.random.borrow_mut().shuffle(&mut items);
        Ok(items.into())
    };

    /// Makes all later chance, in both languages, the same on every run and platform.
    seed_random("seed");
    > "seed_random(7)" > "(seed-random 7)" = ""
    |call| {
        call.context.random.replace(Random::seeded(call.given(0).int()? as u64));
        Ok(Dynamic::UNIT)
    };
}

fn lines(call: &Call) -> CallResult {
    let input = call.context.input();
    if call.optional(0).is_none() {
        let read = move || {
            input.read_line().map_err(|cause| FileError::new("read", "standard input", cause))
        };
        return Ok(stream_of_lines(read));
    }

    let path = call.given(0).text()?;
    let encoding = named_encoding(call.given(1))?;
    let file = call.context.platform.files.lines(Path::new(&path), encoding)?;
    if let Some(doubt) = file.doubt() {
        call.context.console.warn(&doubt);
    }

    let file = RefCell::new(file);
    let read = move || {
        input.before_reading(Path::new(&path));
        file.borrow_mut().next_line()
    };
    Ok(stream_of_lines(read))
}

fn stream_of_lines(read: impl Fn() -> Result<Option<String>, FileError> + 'static) -> Dynamic {
    Dynamic::from(Stream::new(move || {
        Ok(read().map_err(|error| error.to_string())?.map(Dynamic::from))
    }))
}

pub fn install(engine: &mut Engine, context: &Rc<Context>) {
    // A failed write halts the entry, so there is nothing more to do about it here.
    let output = Rc::clone(context);
    engine.on_print(move |text| _ = output.print(&[text, "\n"].concat()));
    let output = Rc::clone(context);
    engine.on_debug(move |text, _, _| _ = output.print_error(text));
}
