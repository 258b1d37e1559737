//! The page's side of the engine: a request comes in as JSON, and a reply goes out as JSON.
//!
//! `web/` adds a platform and the screens. [`protocol`] lists the requests.

mod advice;
mod backup;
mod conversation;
mod currencies;
mod doubts;
mod drill;
mod folder;
mod hand_figures;
mod hands;
mod histories;
mod importing;
mod learn;
mod list;
mod log;
mod protocol;
mod receipt;
mod screen;
mod session_form;
mod table;
pub mod typing;
mod wire;

use std::cell::{OnceCell, RefCell};
use std::path::PathBuf;
use std::rc::Rc;

pub use self::folder::is_own as is_own_script;
use self::protocol::{Download, Envelope, Reply};
use self::screen::Screen;
use crate::guard::Stop;
pub use crate::guard::{Counting, MoreStack};
use crate::keeper::Keeper;
use crate::phrases::{self, Tongue};
pub use crate::platform::native::platform as native_platform;
pub use crate::platform::{About, Clock, Disk, FileKind, Files, Lookout, Platform, Writing};
use crate::prompt::SkatTable;
use crate::report::{Style, Text};
use crate::shell::{Error, Options, Shell};
use crate::track;
use crate::tutor::lesson::Lesson;

/// The folder, in the home folder, for what is on its way in or out. It need not be kept.
pub const PASSING: &str = ".passing";

const LOG: &str = "log.db";

type Result<T> = std::result::Result<T, Error>;

/// All the screens of one tab.
pub struct Page {
    options: Options,
    home: PathBuf,
    screen: Rc<Screen>,
    conversation: Option<conversation::Conversation>,
    lesson: Option<Lesson>,
    table: Option<SkatTable>,
    replaced: receipt::Replaced,
    /// That of the Log's screens, which runs the house rules.
    shell: OnceCell<Shell>,
    /// That of the request.
    tongue: Tongue,
    /// The bytes that came with the request.
    upload: Vec<u8>,
    download: RefCell<Option<Vec<u8>>>,
}

impl Page {
    /// `emit` is given what is shown while a request runs, each piece as JSON.
    pub fn new(platform: Platform, emit: impl Fn(String) + 'static) -> Self {
        let home = platform.home.clone().unwrap_or_default();
        let screen = Rc::new(Screen::new(Box::new(emit)));
        let options = Options::on(platform, screen.clone()).log(home.join(LOG));
        Self {
            options: Options { has_house_rules: true, ..options },
            home,
            screen,
            conversation: None,
            lesson: None,
            table: None,
            replaced: Default::default(),
            shell: OnceCell::new(),
            tongue: Tongue::default(),
            upload: Vec::new(),
            download: RefCell::default(),
        }
    }

    /// Gives `{"ok": …}`, `{"error": text}` or, if the error is that the log needs a repair,
    /// `{"damage": text}`. With that come the bytes of a file, if one was asked for.
    pub fn handle(&mut self, envelope: &str, upload: Vec<u8>) -> (String, Option<Vec<u8>>) {
        self.upload = upload;
        let envelope = serde_json::from_str(envelope).map_err(Error::new);
        let reply = envelope.and_then(|Envelope { columns, tongue, name, args }| {
            self.screen.begin_request(columns);
            self.tongue = tongue.into();
            protocol::answer(self, &name, args)
        });
        self.screen.end_request();
        let is_damaged = self.has_found_damage();
        let reply = match reply {
            Ok(value) => Reply::Ok(value),
            Err(error) if is_damaged => Reply::Damage(self.complaint(&error)),
            Err(error) => Reply::Error(self.complaint(&error)),
        };
        (wire::json(&reply), self.download.take())
    }

    /// In the request's tongue.
    fn complaint(&self, error: &Error) -> protocol::Text {
        let label = Text::styled(Style::Bad, format!("{}: ", self.tongue.word(phrases::ERROR)));
        let text = wire::text(&match (self.tongue, error.stop()) {
            (Tongue::English, _) => error.to_text(),
            (_, Some(Stop::Interrupted)) => {
                label.with(Style::Plain, self.tongue.word(phrases::STOPPED))
            }
            _ if let Some(file) = error.file() => {
                label.with(Style::Plain, self.tongue.say(phrases::SCRIPT_SAYS, &[&file, error]))
            }
            _ => label.with(Style::Plain, error.to_string()),
        });
        self.naming_uploads(text)
    }

    /// Calls an uploaded file by its name alone.
    fn naming_uploads(&self, mut text: protocol::Text) -> protocol::Text {
        let folder = self.home.join(PASSING).join("");
        for (_, piece) in &mut text.0 {
            *piece = piece.replace(&*folder.to_string_lossy(), "");
        }
        text
    }

    fn in_tongue(&self) -> Options {
        Options { tongue: self.tongue, ..self.options.clone() }
    }

    fn files(&self) -> &Files {
        &self.options.platform.files
    }

    fn keep<T>(&self, work: impl FnOnce(&Keeper) -> track::Result<T>) -> Result<T> {
        self.shell.get_or_init(|| Shell::new(self.options.clone())).keep(work)
    }

    /// A place for a file of this name that is not kept.
    fn passing(&self, name: &str) -> Result<PathBuf> {
        let path = self.home.join(PASSING).join(folder::plain_name(name)?);
        self.files().make_folder_for(&path)?;
        Ok(path)
    }

    /// Where the file that came with the request can be read.
    fn uploaded(&self, name: &str) -> Result<PathBuf> {
        let path = self.passing(name)?;
        self.files().for_keeping_logs().write(&path, &self.upload, Writing::Replace)?;
        Ok(path)
    }

    /// Sends a file with the reply, which is its name.
    fn offer(&self, name: &str, bytes: impl Into<Vec<u8>>) -> Result<Download> {
        self.download.replace(Some(bytes.into()));
        Ok(Download(name.into()))
    }
}
