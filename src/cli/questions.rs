//! An import's questions, put to a person at a terminal.

use crate::report::{Console, Style, Text};
use crate::shell::Error;
use crate::track;
use crate::track::question::Question;

/// The name of a flag, and its value.
pub type Flag = (&'static str, String);

fn typed(console: &dyn Console, prompt: &str) -> Result<String, Error> {
    let _ = console.write(prompt);
    let Ok(Some(line)) = console.read_line() else {
        // Neither Ctrl-C nor Ctrl-D ends the line.
        console.finish_line();
        return Err(cancelled());
    };
    Ok(line.trim().to_owned())
}

fn cancelled() -> Error {
    Error::new("nothing was imported")
}

/// Asks until there is an answer that `check` takes.
pub fn ask(
    console: &dyn Console,
    question: &Question,
    check: impl Fn(&Flag) -> track::Result<()>,
) -> Result<Flag, Error> {
    let choices = &question.choices;
    console.say(&Text::plain("The file leaves this open: ").with(Style::Strong, &question.doubt));
    let is_blank_to_fill = matches!(&choices[..], [only] if only.value.is_none());
    for (number, choice) in (1..).zip(choices).filter(|_| !is_blank_to_fill) {
        console.say_plain(&format!("{number:>3}. {}", choice.label));
    }
    loop {
        let answer = if is_blank_to_fill { "1".into() } else { typed(console, "Which? ")? };
        let numbered =
            answer.parse().ok().and_then(|number: usize| choices.get(number.checked_sub(1)?));
        let named = || choices.iter().find(|it| it.label.to_lowercase() == answer.to_lowercase());
        let Some(choice) = numbered.or_else(named) else {
            let last = choices.len();
            let key = if cfg!(windows) { "Ctrl-C" } else { "Ctrl-D" };
            console.say_plain(&format!("Type a number from 1 to {last}, or {key} to leave."));
            continue;
        };
        let ask_value = || typed(console, &format!("{}: ", choice.label));
        let flag = (choice.option, choice.value.clone().map_or_else(ask_value, Ok)?);
        match check(&flag) {
            Ok(()) => return Ok(flag),
            Err(error) => console.say(&Text::styled(Style::Bad, error.to_string())),
        }
    }
}

/// Fails unless the answer is yes.
pub fn confirm(console: &dyn Console) -> Result<(), Error> {
    loop {
        match typed(console, "Store it all the same? [y/N] ")?.to_lowercase().as_str() {
            "y" | "yes" => return Ok(()),
            "" | "n" | "no" => return Err(cancelled()),
            _ => console.say_plain("Type y or n."),
        }
    }
}

/// As it is typed in a shell.
pub fn spelt((name, value): &Flag) -> String {
    let is_plain =
        !value.is_empty() && value.chars().all(|c| c.is_alphanumeric() || "-_=.,/".contains(c));
    match is_plain {
        true => format!("--{name} {value}"),
        false if cfg!(windows) => format!("--{name} \"{}\"", value.replace('"', "\"\"")),
        false => format!("--{name} '{}'", value.replace('\'', r"'\''")),
    }
}
