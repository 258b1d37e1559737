//! What is kept in memory from one use of the log to the next.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rusqlite::Connection;

use super::file;
use super::online::OnlineSessions;
use super::plain::Pinned;
use crate::track::skat_list::SkatList;
use crate::track::{Exchange, Result, Session};

/// It holds until a write fails or another program writes.
#[derive(Default)]
pub struct Memo {
    /// SQLite's count of other programs' writes.
    others: Cell<i64>,
    pub recent: RefCell<Recent>,
    pub exchange: RefCell<Option<Rc<Exchange>>>,
    pub pinned: RefCell<Option<Rc<Pinned>>>,
    pub online: RefCell<Option<Rc<OnlineSessions>>>,
    /// What the write in progress has added to the checksum.
    pub uncounted: Cell<i64>,
    /// Whether the write in progress has undone a change.
    pub has_undone: Cell<bool>,
}

/// What grows by many small writes, kept so that each need not read all of it again.
#[derive(Default)]
pub struct Recent {
    pub running: Option<Rc<Session>>,
    pub skat_list: Option<SkatList>,
}

impl Memo {
    pub fn forget_money(&self) {
        self.exchange.take();
        self.pinned.take();
    }

    pub fn forget_all(&self) {
        self.recent.take();
        self.online.take();
        self.forget_money();
    }

    /// Begins every use, within its transaction.
    pub fn keep_if_valid(&self, db: &Connection) -> Result<()> {
        let others = file::number(db, "PRAGMA data_version")?;
        if self.others.replace(others) != others {
            self.forget_all();
        }
        Ok(())
    }
}
