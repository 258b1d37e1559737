//! Telling what the player has typed from what the hands say, and putting the two together again.
//!
//! A stretch is stored as a session whose keys are empty wherever the hands say the same. Its net and
//! cash-out are stored less the hands' net, so a correction outlasts the hands that come later.

use std::cmp::Reverse;

use super::{HandKeys, OnlinePlay};
use crate::track::draft::time_played;
use crate::track::keys::{Figures, Key, Label};
use crate::track::session::{CASH, tidied_tags};
use crate::track::{Amount, Fields, Labels, Play, Result, Session};

impl OnlinePlay {
    /// A stretch of these hands in which nothing is typed.
    pub fn into_stretch(self) -> Session {
        Session {
            date: self.start.local.date(),
            currency: Some(self.currency),
            online: Some(self.into()),
            ..Session::default()
        }
    }

    /// The session of these hands alone, under the uid that it has in any log.
    pub fn as_session(&self) -> Result<Session> {
        Ok(Session { uid: self.identity(), ..self.session(&[])? })
    }

    /// The session of these hands, with what is typed in its `stretches`.
    pub fn session(&self, stretches: &[&Session]) -> Result<Session> {
        let mut session = self.clone().into_stretch();
        for stretch in stretches {
            add_labels(&mut session.labels, &stretch.labels);
            add_play(&mut session.play, &stretch.play);
        }
        for (label, said) in self.labels(&mut session.labels) {
            *label = label.take().or(said);
        }

        if let Some(timed) = stretches.iter().find(|stretch| has_times(stretch)) {
            Figures::Times.copy(timed, &mut session);
        }
        let start = session.start.get_or_insert_with(|| self.start.clone());
        let end = session.end.get_or_insert_with(|| self.end.clone());
        session.date = start.local.date();
        session.played = session.played.or(time_played(start, end, session.breaks).ok());

        let mut named = stretches.iter().filter_map(|stretch| stretch.currency);
        session.currency = named.find(|it| *it != self.currency).or(session.currency);
        for stretch in with_own_amounts(stretches) {
            add_amounts(&mut session, stretch)?;
        }
        let net = self.net()?;
        session.net = session.net.plus(net)?;
        let cash_out = session.cash_out.map(|out| out.plus(net)).transpose()?;
        session.cash_out = cash_out.filter(|out| *out >= Amount::ZERO);
        Ok(session)
    }

    /// The labels that hands can tell, each with what these do.
    fn labels<'l>(&self, labels: &'l mut Labels) -> [(&'l mut Option<String>, Option<String>); 4] {
        [
            (&mut labels.venue, Some(self.site.clone())),
            (&mut labels.kind, Some(CASH.into())),
            (&mut labels.game, self.agreed(|sort| &sort.game)),
            (&mut labels.stakes, self.agreed(|sort| &sort.stakes)),
        ]
    }

    /// A session of these hands, without what they say.
    pub fn typed_in(&self, session: &Session) -> Result<Session> {
        let mut typed = session.clone();
        for (label, said) in self.labels(&mut typed.labels) {
            label.take_if(|label| said.as_ref() == Some(label));
        }

        if let Some((start, end)) = session.start.as_ref().zip(session.end.as_ref()) {
            let between = time_played(start, end, session.breaks).ok();
            typed.played.take_if(|played| between == Some(*played));
        }
        typed.start.take_if(|start| *start == self.start);
        typed.end.take_if(|end| *end == self.end);

        let net = self.net()?;
        typed.currency = session.currency.or(Some(self.currency));
        typed.net = session.net.minus(net)?;
        typed.cash_out = session.cash_out.map(|out| out.minus(net)).transpose()?;
        Ok(typed)
    }
}

impl Session {
    /// The session that a stretch makes by itself. Any other stays as it is.
    pub fn spelt_out(self) -> Result<Self> {
        let Some(play) = &self.online else { return Ok(self) };
        Ok(Self { id: self.id, uid: self.uid, ..play.session(&[&self])? })
    }

    /// Whether a stretch holds anything beside its hands.
    pub fn is_typed_in(&self) -> bool {
        let Some(play) = &self.online else { return true };
        let bare = play.clone().into_stretch();
        Key::all_of([self]).iter().any(|key| key.differs(self, &bare))
    }
}

/// Of two texts for one label, the first stands, but notes and tags add up.
fn add_labels(labels: &mut Labels, more: &Labels) {
    for label in Label::ALL {
        if label.value(labels).is_none() {
            label.copy(more, labels);
        }
    }

    if let (Some(note), Some(other)) = (&mut labels.note, &more.note)
        && !note.contains(other)
    {
        *note = format!("{note}; {other}");
    }
    labels.tags = tidied_tags(&[&labels.tags[..], &more.tags].concat());
    add_fields(&mut labels.fields, &more.fields);
}

/// A second value for `mood` becomes `mood_2`.
fn add_fields(fields: &mut Fields, more: &Fields) {
    for (name, value) in more {
        let mut free = name.clone();
        for nth in 2.. {
            if fields.get(&free).is_none_or(|own| own == value) {
                break;
            }
            free = format!("{name}_{nth}");
        }
        fields.insert(free, value.clone());
    }
}

/// An export of the session has brought copies of what its other stretches hold.
fn add_play(play: &mut Play, more: &Play) {
    let mut more = more.clone();
    more.tables.retain(|table| !play.tables.contains(table));
    more.rounds.retain(|round| !play.rounds.contains(round));
    more.hands.retain(|hand| !play.hands.contains(hand));
    play.extend(more);
}

fn has_times(stretch: &Session) -> bool {
    let has_length = stretch.played.is_some() || !stretch.breaks.is_zero();
    has_length || stretch.start.is_some() || stretch.end.is_some()
}

fn has_amounts(stretch: &Session) -> bool {
    let amounts = [stretch.buy_in, stretch.cash_out, stretch.bounties];
    stretch.net != Amount::ZERO || stretch.entries.is_some() || amounts != [None; 3]
}

/// The stretches whose amounts count. Where two share a hand, their amounts are about the same
/// money, and those of the longer stand.
fn with_own_amounts<'s>(stretches: &[&'s Session]) -> Vec<&'s Session> {
    let mut typed: Vec<_> = stretches.iter().copied().filter(|it| has_amounts(it)).collect();
    if typed.len() < 2 {
        return typed;
    }

    typed.sort_by_key(|stretch| Reverse(stretch.online.as_ref().map(|play| play.count())));
    let mut counted = HandKeys::default();
    typed.retain(|stretch| {
        let keys: Vec<_> = stretch.online.iter().flat_map(|play| play.keys()).collect();
        let is_apart = !keys.iter().any(|key| counted.contains(key));
        if is_apart {
            counted.extend(keys);
        }
        is_apart
    });
    typed
}

fn add_amounts(session: &mut Session, more: &Session) -> Result<()> {
    session.net = session.net.plus(more.net)?;
    session.entries = session.entries.or(more.entries);

    for (sum, amount) in [
        (&mut session.buy_in, more.buy_in),
        (&mut session.cash_out, more.cash_out),
        (&mut session.bounties, more.bounties),
    ] {
        if let Some(amount) = amount {
            *sum = Some(sum.unwrap_or_default().plus(amount)?);
        }
    }
    Ok(())
}
