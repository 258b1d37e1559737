//! A known sheet keeps its reading: new rows may raise a doubt, but change no column's meaning.

use super::columns::Mapper;
use crate::import::fields::Field::{self, *};
use crate::import::questions::Question;
use crate::import::reading::Columns;
use crate::import::sum::Sum;

impl<'a> Mapper<'a> {
    /// None if another player is asked for, who may be in another kind of column.
    fn earlier_columns(&self) -> Option<&'a Columns> {
        let earlier = self.known.earlier.filter(|it| it.player.as_deref() == self.player)?;
        Some(&earlier.columns)
    }

    /// Whether the earlier reading has decided what the column is, and no flag has changed that.
    pub fn was_settled(&self, column: usize) -> bool {
        let is_flagged = |field: &Field| self.is_flagged(*field);
        self.earlier_columns().is_some_and(|earlier| {
            let mut flagged = Field::all().filter(is_flagged);
            let is_in_play =
                flagged.any(|it| earlier.sum(it).has(column) || self.columns.sum(it).has(column));
            !earlier.unfilled.contains(&column) && !is_in_play
        })
    }

    fn is_flagged(&self, field: Field) -> bool {
        self.known.options.columns.iter().any(|(flagged, _)| *flagged == field)
    }

    fn settled_part(&self, sum: &Sum) -> Sum {
        Sum(sum.0.iter().copied().filter(|term| self.was_settled(term.column())).collect())
    }

    pub fn keep_earlier(&mut self) {
        let Some(earlier) = self.earlier_columns() else { return };

        let mut changed = Vec::new();
        for field in Field::all().filter(|field| !self.columns.is_told(*field)) {
            let was = self.settled_part(earlier.sum(field));
            if was != self.settled_part(self.columns.sum(field)) {
                changed.push((field, was));
            }
        }

        for (field, was) in changed {
            let proposed = self.columns.sum(field).clone();
            self.guesses.retain(|(column, _)| !proposed.has(*column) && !was.has(*column));
            self.columns.set(field, was.clone());

            // A label that would be read otherwise changes no total, and is worth no question.
            if field.is_amount() || [Entries, RebuyCount, Sign, Currency, Player].contains(&field) {
                self.doubt_change(field, &was, &proposed);
            }
        }

        if self.columns.has(Sign) {
            self.columns.sign_words = self.columns.sign_words.or(earlier.sign_words);
        }
        if !Field::AMOUNTS.into_iter().any(|field| self.is_flagged(field)) {
            self.columns.is_buy_in_whole |= earlier.is_buy_in_whole;
            self.columns.is_cash_out_whole |= earlier.is_cash_out_whole;
        }
    }

    fn doubt_change(&mut self, field: Field, was: &Sum, proposed: &Sum) {
        let role = field.in_words();
        let cause = match proposed.is_empty() {
            true => format!(
                "{} stays the {role}, though it no longer looks like it",
                was.in_words(self.sheet)
            ),
            false => format!(
                "{} now looks like the {role}, but is read as it was before",
                proposed.in_words(self.sheet)
            ),
        };
        self.questions.doubt(Question::new(cause).offering_sum(field, proposed, self.sheet));
    }
}
