//! The page's side of the engine: a request comes in as JSON, and a reply goes out as JSON.
//!
//! `web/` adds a platform and the screens. `web/src/protocol.ts` has the same requests and replies.

mod advice;
mod conversation;
mod drill;
mod folder;
mod importing;
mod learn;
mod list;
mod log;
mod screen;
mod session_form;
pub mod typing;
mod wire;

use std::cell::{OnceCell, RefCell};
use std::path::PathBuf;
use std::rc::Rc;

use serde::Deserialize;
use serde_json::{Value as Json, json};

use self::screen::Screen;
pub use crate::guard::{Counting, MoreStack};
use crate::phrases::{self, Tongue};
pub use crate::platform::{About, Clock, Disk, FileKind, Files, Lookout, Platform, Writing};
use crate::prompt::{Quiz, SkatTable};
use crate::shell::{Error, Options, Shell};
use crate::tutor::lesson::Lesson;

/// The folder, in the home folder, for what is on its way in or out. It need not be kept.
pub const PASSING: &str = ".passing";

type Reply = Result<Json, Error>;

#[derive(Deserialize)]
struct Envelope {
    /// How many letters of code fit on a line.
    columns: usize,
    tongue: wire::Tongue,
    request: Request,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Request {
    Prompt(conversation::Action),
    Folder(folder::Action),
    Learn(learn::Action),
    Drill(drill::Action),
    Advice(advice::Action),
    List(list::Action),
    Log(log::Action),
    Import(importing::Action),
    Labels {},
}

/// All the screens of one tab.
pub struct Page {
    options: Options,
    home: PathBuf,
    screen: Rc<Screen>,
    conversation: Option<conversation::Conversation>,
    lesson: Option<Lesson>,
    quiz: Option<Quiz>,
    table: Option<(Tongue, SkatTable)>,
    /// Writes to the log go through a shell, so that the house rules see them.
    keeper: OnceCell<Shell>,
    /// The bytes that came with the request.
    upload: Vec<u8>,
    download: RefCell<Option<Vec<u8>>>,
}

impl Page {
    /// `emit` is given what is shown while a request runs, each piece as JSON.
    pub fn new(platform: Platform, emit: impl Fn(String) + 'static) -> Self {
        let home = platform.home.clone().unwrap_or_default();
        let screen = Rc::new(Screen::new(Box::new(emit)));
        let options = Options::on(platform, screen.clone()).log(home.join("log.db"));
        Self {
            options: Options { has_house_rules: true, ..options },
            home,
            screen,
            conversation: None,
            lesson: None,
            quiz: None,
            table: None,
            keeper: OnceCell::new(),
            upload: Vec::new(),
            download: RefCell::default(),
        }
    }

    /// Gives `{"ok": …}` or `{"error": text}`, and the bytes of a file if one was asked for.
    pub fn handle(&mut self, envelope: &str, upload: Vec<u8>) -> (String, Option<Vec<u8>>) {
        self.upload = upload;
        let envelope = serde_json::from_str(envelope).map_err(Error::new);
        let reply = envelope.and_then(|envelope| self.answer(envelope));
        self.screen.end_request();
        let reply = match reply {
            Ok(value) => json!({ "ok": value }),
            Err(error) => json!({ "error": wire::text(&error.to_text()) }),
        };
        (reply.to_string(), self.download.take())
    }

    fn answer(&mut self, Envelope { columns, tongue, request }: Envelope) -> Reply {
        self.screen.begin_request(columns);
        let tongue = Tongue::from(tongue);
        match request {
            Request::Prompt(action) => self.converse(action),
            Request::Folder(action) => self.in_folder(action),
            Request::Learn(action) => self.learn(action),
            Request::Drill(action) => self.drill(action, tongue),
            Request::Advice(action) => self.advise(action, tongue),
            Request::List(action) => self.keep_list(action, tongue),
            Request::Log(action) => self.keep_log(action),
            Request::Import(action) => self.import(action),
            Request::Labels {} => Ok(phrases::LABELS
                .iter()
                .map(|&(name, label)| (name, tongue.word(label)))
                .collect()),
        }
    }

    fn speaking(&self, tongue: Tongue) -> Options {
        Options { tongue, ..self.options.clone() }
    }

    fn files(&self) -> &Files {
        &self.options.platform.files
    }

    fn keeper(&self) -> &Shell {
        self.keeper.get_or_init(|| Shell::new(self.options.clone()))
    }

    /// A place for a file of this name that is not kept.
    fn passing(&self, name: &str) -> Result<PathBuf, Error> {
        let path = self.home.join(PASSING).join(folder::plain_name(name)?);
        self.files().make_folder_for(&path)?;
        Ok(path)
    }

    /// Where the file that came with the request can be read.
    fn uploaded(&self, name: &str) -> Result<PathBuf, Error> {
        let path = self.passing(name)?;
        self.files().for_keeping_logs().write(&path, &self.upload, Writing::Replace)?;
        Ok(path)
    }

    /// Sends a file with the reply, which is its name.
    fn offer(&self, name: &str, bytes: impl Into<Vec<u8>>) -> Reply {
        self.download.replace(Some(bytes.into()));
        Ok(name.into())
    }
}
