//! An import's questions, put to a person at a terminal.

use crate::import::ImportOptions;
use crate::platform::Clock;
use crate::report::{Console, Style, Text};
use crate::shell::Error;
use crate::track::question::{Choice, Question};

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

/// Asks until there is an answer that an import takes.
pub fn ask(console: &dyn Console, question: &Question, clock: &dyn Clock) -> Result<Flag, Error> {
    console.say(&Text::plain("The file leaves this open: ").with(Style::Strong, &question.doubt));

    // One blank to fill in needs no menu.
    let only_blank = match &question.choices[..] {
        [only] if only.value.is_none() => Some(only),
        _ => None,
    };
    if only_blank.is_none() {
        for (number, choice) in (1..).zip(&question.choices) {
            console.say_plain(&format!("{number:>3}. {}", choice.label));
        }
    }

    loop {
        let choice = match only_blank {
            Some(blank) => blank,
            None => choose(console, &question.choices)?,
        };
        let value = match &choice.value {
            Some(value) => value.clone(),
            None => typed(console, &format!("{}: ", choice.label))?,
        };

        match ImportOptions::default().answer(choice.option, &value, clock) {
            Ok(()) => return Ok((choice.option, value)),
            Err(error) => console.say(&Text::styled(Style::Bad, error.to_string())),
        }
    }
}

/// Asks until a choice is given, by its number or its label.
fn choose<'a>(console: &dyn Console, choices: &'a [Choice]) -> Result<&'a Choice, Error> {
    loop {
        let answer = typed(console, "Which? ")?.to_lowercase();

        if let Ok(number) = answer.parse::<usize>()
            && (1..=choices.len()).contains(&number)
        {
            return Ok(&choices[number - 1]);
        }
        if let Some(choice) = choices.iter().find(|choice| choice.label.to_lowercase() == answer) {
            return Ok(choice);
        }

        let last = choices.len();
        let key = if cfg!(windows) { "Ctrl-C" } else { "Ctrl-D" };
        console.say_plain(&format!("Type a number from 1 to {last}, or {key} to leave."));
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

    if is_plain {
        format!("--{name} {value}")
    } else if cfg!(windows) {
        format!("--{name} \"{}\"", value.replace('"', "\"\""))
    } else {
        format!("--{name} '{}'", value.replace('\'', r"'\''"))
    }
}
