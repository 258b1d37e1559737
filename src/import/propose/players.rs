//! Whose results are meant, in a group's sheet.

use std::collections::BTreeSet;

use crate::import::fields::Field::{Date, Player, PlayerId};
use crate::import::questions::{Question, Questions};
use crate::import::read::group::{distinct, ids_of, names, typed_names};
use crate::import::reading::Reading;
use crate::import::sheet::Sheet;
use crate::import::sum::Sum;
use crate::suggest::nearest;
use crate::track::words::{folded, quoted};

pub fn check(sheet: &Sheet, reading: &Reading, questions: &mut Questions) {
    let columns = &reading.columns;
    let names = names(sheet, columns);

    let Some(typed) = &reading.player else {
        if names.len() > 1 {
            let question =
                Question::new("it holds a group's results").offering_each("player", &names);
            let question = match columns.is_wide() || columns.has(PlayerId) {
                true => question,
                false => question.offering_sum(Player, &Sum::default(), sheet),
            };
            questions.ask(question.or_typed("Your name", "player", "NAME"));
        }
        return;
    };

    let ids = distinct(ids_of(sheet, columns, typed));
    if ids.len() > 1 {
        let question = Question::new(format!("{} is the name of several players", quoted(typed)));
        let question = question.offering_each("player", &ids);
        questions.ask(question.offering("All of them", "player", &ids.join(",")));
    } else if !columns.is_wide() && !columns.has(PlayerId) {
        doubt_spelling(sheet, reading, typed, &names, questions);
    }
}

/// A name that is nearly the player's, and never at the same table, may be a slip for it.
fn doubt_spelling(
    sheet: &Sheet,
    reading: &Reading,
    typed: &str,
    names: &[&str],
    questions: &mut Questions,
) {
    let columns = &reading.columns;
    let own = typed_names(typed, names);
    let others = names.iter().filter(|name| !own.contains(&folded(name)));
    let Some(alike) = nearest(typed, others) else { return };

    let mut own_nights = BTreeSet::new();
    let mut their_nights = BTreeSet::new();
    let mut night = "";
    for row in &sheet.rows {
        night = Some(columns.cell(row, Date)).filter(|day| !day.is_empty()).unwrap_or(night);
        let name = folded(columns.cell(row, Player));
        if own.contains(&name) {
            own_nights.insert(night);
        } else if name == folded(alike) {
            their_nights.insert(night);
        }
    }

    if own_nights.is_disjoint(&their_nights) {
        let cause =
            format!("{} is taken to be someone other than {}", quoted(alike), quoted(typed));
        let both = format!("{typed},{alike}");
        questions.doubt(Question::new(cause).offering("Both are you", "player", &both));
    }
}
