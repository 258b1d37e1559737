//! A later summary or further bounties correct a tournament, as far as nobody has edited it.

use super::Past;
use crate::track::keys::{Figures, Key, each_named};
use crate::track::online::Fullness;
use crate::track::{Amount, Result, Session, SessionId};

/// The amounts that are corrected together.
#[derive(Clone, Copy)]
enum Half {
    Paid,
    Won,
}

impl Half {
    const BOTH: [Self; 2] = [Self::Paid, Self::Won];

    fn differs(self, one: &Session, other: &Session) -> bool {
        one.currency != other.currency
            || match self {
                Self::Paid => (one.buy_in, one.entries) != (other.buy_in, other.entries),
                Self::Won => (one.cash_out, one.bounties) != (other.cash_out, other.bounties),
            }
    }

    /// The net follows.
    fn copy(self, from: &Session, to: &mut Session) -> Result<()> {
        let before = difference(to)?;
        match self {
            Self::Paid => (to.buy_in, to.entries) = (from.buy_in, from.entries),
            Self::Won => (to.cash_out, to.bounties) = (from.cash_out, from.bounties),
        }
        to.net = to.net.plus(difference(to)?.minus(before)?)?;
        Ok(())
    }

    fn in_words(self, session: &Session) -> String {
        let shown = |amount: Option<Amount>| amount.map(|amount| amount.to_string());
        match self {
            Self::Paid => each_named([
                ("buy_in", shown(session.buy_in)),
                ("entries", session.entries.map(|entries| entries.to_string())),
            ]),
            Self::Won => each_named([
                ("cash_out", shown(session.cash_out)),
                ("bounties", shown(session.bounties)),
            ]),
        }
    }
}

fn difference(session: &Session) -> Result<Amount> {
    session.cash_out.unwrap_or_default().minus(session.buy_in.unwrap_or_default())
}

/// A tournament as it is, and as it becomes, which may be the same.
pub struct Correction {
    pub old: Session,
    pub new: Session,
    /// In words, the new amounts that give way to typed ones.
    pub overruled: Vec<String>,
}

impl Past<Session> {
    /// `in_hands` is the sum of the bounties in all hands so far. None if no import has told of it.
    pub fn correction(
        &self,
        summary: Option<&Session>,
        in_hands: Amount,
    ) -> Result<Option<Correction>> {
        let Some(current) = self.forms.last() else { return Ok(None) };
        let earlier = as_told(self)?;
        let later = summary.filter(|summary| is_later(summary, &earlier, self));
        let fullest = earlier.iter().max_by_key(|form| Fullness::of(form));
        let Some(latest) = later.or(fullest) else { return Ok(None) };

        // A log that came from an export knows bounties whose hands it has never seen.
        let bounties = earlier.iter().filter_map(|form| form.bounties).fold(in_hands, Amount::max);
        let told = with_bounties(latest, bounties)?;

        let old = Session { id: SessionId(self.number), ..current.clone() };
        let mut new = old.clone();
        if later.is_some() {
            for key in keys_but_amounts([&told, &old]) {
                let is_unedited = earlier.iter().any(|form| !key.differs(form, &old));
                let is_told = key.value(&told).is_some() || key == Key::Field("ticket".into());
                if is_unedited && is_told {
                    key.copy(&told, &mut new);
                }
            }
        }

        let mut overruled = Vec::new();
        if later.is_some() || told.bounties > old.bounties {
            for half in Half::BOTH.into_iter().filter(|half| half.differs(&told, &old)) {
                let was_told = |it: &Session| earlier.iter().any(|form| !half.differs(form, it));
                if was_told(&old) {
                    half.copy(&told, &mut new)?;
                } else if !was_told(&told) {
                    overruled.push(half.in_words(&told));
                }
            }
        }

        Ok(Some(Correction { old, new, overruled }))
    }

    pub fn is_from_export(&self) -> bool {
        self.origin != Some(self.uid.0)
    }
}

fn is_later(summary: &Session, earlier: &[Session], past: &Past<Session>) -> bool {
    // An export does not say which of its amounts were typed.
    let fullness = |session: &Session| match past.is_from_export() {
        true => Fullness::of(session).without_amounts(),
        false => Fullness::of(session),
    };
    earlier.iter().all(|form| fullness(summary) > fullness(form))
}

/// With at least so much in bounties.
fn with_bounties(tournament: &Session, bounties: Amount) -> Result<Session> {
    let more = bounties.minus(tournament.bounties.unwrap_or_default())?;
    if more <= Amount::ZERO {
        return Ok(tournament.clone());
    }
    Ok(Session {
        bounties: Some(bounties),
        cash_out: Some(tournament.cash_out.unwrap_or_default().plus(more)?),
        net: tournament.net.plus(more)?,
        ..tournament.clone()
    })
}

fn keys_but_amounts(sessions: [&Session; 2]) -> impl Iterator<Item = Key> + use<> {
    Key::all_of(sessions).into_iter().filter(|key| *key != Key::Figures(Figures::Amounts))
}

/// The forms that imports have given a session, without the edits that a correction has carried on.
fn as_told(past: &Past<Session>) -> Result<Vec<Session>> {
    let mut forms = Vec::<Session>::new();
    for (place, form) in past.forms.iter().enumerate() {
        if past.imports[place].is_none() {
            continue;
        }

        let mut told = form.clone();
        if let Some(last_told) = forms.last() {
            let replaced = &past.forms[place - 1];
            for key in keys_but_amounts([form, last_told]) {
                if !key.differs(replaced, form) {
                    key.copy(last_told, &mut told);
                }
            }
            for half in Half::BOTH.into_iter().filter(|half| !half.differs(replaced, form)) {
                half.copy(last_told, &mut told)?;
                told.currency = last_told.currency;
            }
        }
        forms.push(told);
    }
    Ok(forms)
}
