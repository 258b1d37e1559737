//! The Log screen. It writes through the functions that a script would call.

use rhai::Dynamic;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::session_form::{self, Typed};
use super::{Page, Reply, wire};
use crate::builtins::RecordType;
use crate::report::{Console, Text};
use crate::shell::Error;
use crate::track::time::in_hours;
use crate::track::{Books, Currency, Filter, Log, Money, Session, SessionId, State};
use crate::track::{TransactionKind, export, overview, review, skat_sheet};

const MOST_SUGGESTIONS: usize = 20;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Action {
    Table {},
    Sit {
        typed: Typed,
    },
    Rebuy {
        amount: String,
    },
    Pause {},
    Resume {},
    CashOut {
        amount: String,
        time: String,
    },
    /// The change that `Undo` would take back, in words.
    LastChange {},
    /// Refused if the last change is no longer this one, as after a write in another tab.
    Undo {
        change: String,
    },
    /// So many, the latest first, and the running one before all.
    Sessions {
        count: usize,
    },
    /// Without an id, it is for a new session.
    Form {
        id: Option<i64>,
    },
    /// Only what was changed in the form is typed, so that the rest can follow from it.
    Save {
        id: Option<i64>,
        typed: Typed,
    },
    Delete {
        id: i64,
    },
    Report {
        year: Option<i16>,
    },
    Transactions {},
    Transact {
        kind: TransactionKind,
        typed: Typed,
    },
    DeleteTransaction {
        id: i64,
    },
    Backup {},
    Export {
        what: Sheet,
    },
    Merge {
        name: String,
    },
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Sheet {
    Sessions,
    Transactions,
    Skat,
}

impl Page {
    pub(super) fn keep_log(&self, action: Action) -> Reply {
        let keeper = self.keeper();
        let today = self.options.platform.clock.now().date();
        match action {
            Action::Table {} => self.table(),
            Action::Sit { typed } => self.play("sit", [self.record(&typed, None)?]),
            Action::Rebuy { amount } => self.play("rebuy", [self.at_table(&amount)?]),
            Action::Pause {} => self.play("pause", []),
            Action::Resume {} => self.play("resume", []),
            Action::CashOut { amount, time } => {
                let time = Some(time.trim()).filter(|it| !it.is_empty()).map(Into::into);
                self.write("cash_out", [self.at_table(&amount)?].into_iter().chain(time))
            }
            Action::LastChange {} => Ok(self.last_change()?.into()),
            Action::Undo { change } if self.last_change()?.as_ref() != Some(&change) => {
                Err(Error::new("the log has changed since, so nothing was undone"))
            }
            Action::Undo { .. } => self.write("undo", []),
            Action::Sessions { count } => {
                let Books { mut sessions, usual, .. } = self.books(None)?;
                sessions.extend(keeper.with_log(Log::running)?);
                let rows: Json =
                    sessions.iter().rev().take(count).map(|it| row(it, usual)).collect();
                Ok(json!({ "rows": rows, "total": sessions.len() }))
            }
            Action::Form { id: None } => {
                let mut blank = Session::default();
                blank.date = today;
                Ok(session_form::fields(&blank))
            }
            Action::Form { id: Some(id) } => Ok(session_form::fields(&self.session(id)?)),
            Action::Save { id: None, mut typed } => {
                typed.entry("date".into()).or_insert_with(|| today.to_string());
                self.write("add_session", [self.record(&typed, None)?])
            }
            Action::Save { id: Some(id), typed } => self.write(
                "edit_session",
                [id.into(), self.record(&typed, self.session(id)?.currency)?],
            ),
            Action::Delete { id } => self.write("delete_session", [id.into()]),
            Action::Report { year } => self.report(year),
            Action::Transactions {} => self.transactions(),
            Action::Transact { kind, typed } => {
                let function =
                    if kind == TransactionKind::Withdrawal { "withdraw" } else { kind.name() };
                self.write(function, [self.record(&typed, None)?])
            }
            Action::DeleteTransaction { id } => self.write("delete_transaction", [id.into()]),
            Action::Backup {} => {
                let name = format!("cardsh-{today}.db");
                let path = self.passing(&name)?;
                keeper.with_log(|log| log.backup(&path))?;
                self.offer(&name, self.files().read_bytes(&path, u64::MAX)?)
            }
            Action::Export { what } => {
                let (csv, _) = keeper.with_log(|log| match what {
                    Sheet::Skat => skat_sheet::to_csv(&log.skat_lists()?),
                    _ => export::of(&log.books(&Filter::default())?, what == Sheet::Transactions),
                })?;
                let name = ["sessions", "transactions", "skat"][what as usize];
                self.offer(&format!("{name}-{today}.csv"), export::marked(&csv))
            }
            Action::Merge { name } => {
                let path = self.uploaded(&name)?;
                let merged =
                    keeper.with_log(|log| log.merge(&path)).map_err(|it| self.unplaced(&it))?;
                Ok(wire::text(&merged.view()))
            }
        }
    }

    /// Gives the result as the prompt would show it.
    fn write(&self, function: &str, args: impl IntoIterator<Item = Dynamic>) -> Reply {
        let answer = self.keeper().call_with(function, args.into_iter().collect())?;
        Ok(wire::text(&answer.view(usize::MAX)?))
    }

    /// Says only what was stored, since the running session is on the screen anyway.
    fn play(&self, function: &str, args: impl IntoIterator<Item = Dynamic>) -> Reply {
        self.write(function, args)?;
        let change = self.last_change()?.unwrap_or_default();
        Ok(wire::text(&Text::plain(format!("Stored: {change}"))))
    }

    fn books(&self, year: Option<i16>) -> Result<Books, Error> {
        self.keeper().with_log(|log| log.books(&Filter { year, ..Filter::default() }))
    }

    fn session(&self, id: i64) -> Result<Session, Error> {
        self.keeper().with_log(|log| log.session(SessionId(id)))
    }

    fn last_change(&self) -> Result<Option<String>, Error> {
        Ok(self.keeper().with_log(Log::last_change)?.map(|change| change.action))
    }

    fn usual(&self, own: Option<Currency>) -> Result<Option<Currency>, Error> {
        Ok(own.or(self.keeper().with_log(Log::home_currency)?))
    }

    fn record(&self, typed: &Typed, own: Option<Currency>) -> Result<Dynamic, Error> {
        session_form::record(typed, self.usual(own)?)
    }

    fn at_table(&self, amount: &str) -> Result<Dynamic, Error> {
        let own = self.keeper().with_log(Log::running)?.and_then(|session| session.currency);
        session_form::money(amount, self.usual(own)?)
    }

    /// The running session, or else the labels that a new one is likely to have.
    fn table(&self) -> Reply {
        if let Some(session) = self.keeper().with_log(Log::running)? {
            let is_paused = matches!(session.state, State::PausedSince(_));
            let status = self.write("status", [])?;
            return Ok(json!({ "id": session.id.0, "status": status, "isPaused": is_paused }));
        }
        let sessions = self.books(None)?.sessions;
        let latest = |label: fn(&Session) -> &Option<String>| {
            let mut found = Vec::new();
            for label in sessions.iter().rev().filter_map(|it| label(it).as_ref()) {
                if found.len() < MOST_SUGGESTIONS && !found.contains(&label) {
                    found.push(label);
                }
            }
            found
        };
        Ok(
            json!({ "venues": latest(|it| &it.labels.venue), "stakes": latest(|it| &it.labels.stakes) }),
        )
    }

    fn report(&self, year: Option<i16>) -> Reply {
        let all = self.books(None)?;
        let dates =
            all.sessions.iter().map(|it| it.date).chain(all.transactions.iter().map(|it| it.date));
        let years: std::collections::BTreeSet<i16> = dates.map(|date| date.year()).collect();
        let books = if year.is_some() { self.books(year)? } else { all };
        let document = self.keeper().with_log(|_| review::of(books, review::FULL))?;
        Ok(json!({ "years": years, "document": wire::document(&document, self.screen.width()) }))
    }

    fn transactions(&self) -> Reply {
        let Books { transactions, usual, .. } = self.books(None)?;
        let balance =
            self.keeper().with_log(|log| review::of_bankroll(log.books(&Filter::default())?))?;
        let balance = wire::document(&balance, self.screen.width());
        let rows = transactions.iter().rev().map(|it| {
            let amount = if it.kind.is_income() { it.amount } else { it.amount.negated() };
            let amount = overview::result(Money::new(amount, it.currency.or(usual)));
            let what = [Some(it.kind.name()), it.note.as_deref()];
            listed(it.id.0, it.date.to_string(), &what, &amount)
        });
        let kinds = TransactionKind::ALL.map(TransactionKind::name);
        Ok(json!({ "balance": balance, "rows": rows.collect::<Json>(), "kinds": kinds }))
    }
}

fn row(session: &Session, usual: Option<Currency>) -> Json {
    let hours = session.played.map(|played| format!("{} h", overview::rounded(in_hours(played))));
    let what =
        [session.labels.venue.as_deref(), session.labels.stakes.as_deref(), hours.as_deref()];
    let net = match session.state {
        State::Finished => overview::result(Money::new(session.net, session.currency.or(usual))),
        _ => Text::plain("running"),
    };
    listed(session.id.0, session.date.to_string(), &what, &net)
}

fn listed(id: i64, date: String, what: &[Option<&str>], amount: &Text) -> Json {
    let what = Text::join(what.iter().flatten().map(Text::plain), " · ");
    json!({ "id": id, "date": date, "what": what.to_string(), "amount": wire::text(amount) })
}
