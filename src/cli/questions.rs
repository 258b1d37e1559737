//! An import's questions, put to a person at a terminal.

use crate::import::{Answer, ImportOptions, Offer, Part, Question, Summary};
use crate::platform::Clock;
use crate::platform::text::one_line;
use crate::report::{Console, Style, Text};
use crate::shell::Error;
use crate::track::words::listed;

/// What a person makes of a reading that is in doubt.
pub enum Decision {
    Accept,
    Change(Vec<Answer>),
}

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

fn list(console: &dyn Console, first: usize, labels: &[String]) {
    for (number, label) in (first..).zip(labels) {
        console.say_plain(&format!("{number:>3}. {}", one_line(label)));
    }
}

fn place_of(answer: &str, count: usize) -> Option<usize> {
    answer
        .trim_end_matches('.')
        .parse::<usize>()
        .ok()?
        .checked_sub(1)
        .filter(|place| *place < count)
}

/// Asks until one of `labels` is given, by its number or by its words up to any colon. Gives its place.
pub fn choose(console: &dyn Console, labels: &[String]) -> Result<usize, Error> {
    list(console, 1, labels);
    loop {
        let answer = typed(console, "Which? ")?.to_lowercase();
        let is_meant = |label: &String| label.to_lowercase().split(':').next() == Some(&answer);
        if let Some(place) = place_of(&answer, labels.len()).or(labels.iter().position(is_meant)) {
            return Ok(place);
        }

        let key = if cfg!(windows) { "Ctrl-C" } else { "Ctrl-D" };
        console.say_plain(&format!("Type a number from 1 to {}, or {key} to leave.", labels.len()));
    }
}

pub fn announce(console: &dyn Console, cause: &str) {
    console.say(&Text::plain("This is open: ").with(Style::Strong, one_line(cause)));
}

/// Asks until there is an answer that an import takes.
pub fn ask(
    console: &dyn Console,
    question: &Question,
    clock: &dyn Clock,
) -> Result<Vec<Answer>, Error> {
    announce(console, &question.cause);

    // One blank to fill in needs no menu.
    if !question.offers.is_empty() {
        let mut labels: Vec<String> = question.offers.iter().map(Offer::in_words).collect();
        labels.extend(question.blank.map(|blank| format!("{} …", blank.label)));
        if let Some(offer) = question.offers.get(choose(console, &labels)?) {
            return Ok(offer.answers.clone());
        }
    }

    let blank = question.blank.ok_or_else(cancelled)?;
    loop {
        let answer = Answer::new(blank.option, typed(console, &format!("{}: ", blank.label))?);
        if is_sound(console, &answer, clock) {
            return Ok(vec![answer]);
        }
    }
}

/// Says what is wrong with it, if anything is.
fn is_sound(console: &dyn Console, answer: &Answer, clock: &dyn Clock) -> bool {
    let taken = ImportOptions::default().answer(answer.option, &answer.value, clock);
    if let Err(error) = &taken {
        console.say(&Text::styled(Style::Bad, error.to_string()));
    }
    taken.is_ok()
}

/// Shows the doubts with the other readings that they suggest, and then the reading as it stands.
pub fn review(
    console: &dyn Console,
    summary: &Summary,
    clock: &dyn Clock,
) -> Result<Decision, Error> {
    let mut offers: Vec<&Offer> = Vec::new();
    for doubt in &summary.questions.doubts {
        console.say(&Text::styled(Style::Warning, format!("In doubt: {}", one_line(&doubt.cause))));
        list(
            console,
            offers.len() + 1,
            &doubt.offers.iter().map(Offer::in_words).collect::<Vec<_>>(),
        );
        offers.extend(&doubt.offers);
    }
    console.say(&Text::styled(Style::Strong, summary.sentence().unwrap_or_default()));

    let or_number = if offers.is_empty() { "" } else { ", a number" };
    loop {
        let answer = typed(console, &format!("Store it so? [y/N{or_number}, or c to change it] "))?
            .to_lowercase();
        match answer.as_str() {
            "y" | "yes" => return Ok(Decision::Accept),
            "" | "n" | "no" => return Err(cancelled()),
            "c" | "change" => return change(console, summary, clock).map(Decision::Change),
            _ => {}
        }
        match place_of(&answer, offers.len()) {
            Some(place) => return Ok(Decision::Change(offers[place].answers.clone())),
            None => console.say_plain(&format!("Type y, n{or_number}, or c.")),
        }
    }
}

/// Asks which part of the reading is to be what. No answers mean that it stays as it is.
fn change(
    console: &dyn Console,
    summary: &Summary,
    clock: &dyn Clock,
) -> Result<Vec<Answer>, Error> {
    let in_words = |part: &Part| match part.value.as_str() {
        "" => part.label.to_owned(),
        value => format!("{}: {value}", part.label),
    };
    let labels: Vec<String> = summary.parts.iter().map(in_words).collect();
    let part = &summary.parts[choose(console, &labels)?];

    let is_field = !part.prefix.is_empty();
    if part.option == "column" {
        console.say_plain(&format!("The columns are: {}", listed(&summary.headers)));
    }
    loop {
        let or_none = if is_field { ", or none" } else { "" };
        let answer =
            match typed(console, &format!("{} ({}{or_none}): ", part.label, part.hint))?.as_str() {
                "" => return Ok(Vec::new()),
                "none" if is_field => part.answer(""),
                value => part.answer(value),
            };
        if is_sound(console, &answer, clock) {
            return Ok(vec![answer]);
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
