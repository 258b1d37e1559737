//! cardsh for a browser: a platform, and the functions that `src/worker/` and `src/typing.ts` call.

mod browser;
mod memory;
mod sqlite;
mod stack;

use std::alloc::System;
use std::path::Path;
use std::rc::Rc;

use cardsh::page::{Counting, Page, typing};
use wasm_bindgen::prelude::*;

use crate::browser::Host;
use crate::memory::Memory;

#[global_allocator]
static ALLOCATOR: Counting<System> = Counting(System);

/// There is one in each worker. Its files are in memory, and the worker stores what changes.
#[wasm_bindgen]
pub struct Engine {
    page: Page,
    memory: Rc<Memory>,
    download: Option<Vec<u8>>,
}

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(constructor)]
    pub fn new(host: Host) -> Result<Engine, JsError> {
        // A panic cannot be caught here, but its message can be carried out.
        std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
        let host = Rc::new(host);
        let memory = Rc::new(Memory::default());
        sqlite::keep_files_in(Rc::clone(&memory))?;
        let platform = browser::platform(Rc::clone(&host), Rc::clone(&memory));
        let disk = Rc::clone(&memory);
        let page = Page::new(platform, move |piece| host.emit(&piece, disk.has_changed()));
        Ok(Self { page, memory, download: None })
    }

    pub fn handle(&mut self, envelope: &str, upload: Vec<u8>) -> String {
        let reply;
        (reply, self.download) = self.page.handle(envelope, upload);
        self.memory.clear_passing();
        reply
    }

    /// The file that the last request asked for.
    #[wasm_bindgen(js_name = takeDownload)]
    pub fn take_download(&mut self) -> Option<Vec<u8>> {
        self.download.take()
    }

    /// The files that were written or removed since this was last asked.
    #[wasm_bindgen(js_name = takeChanged)]
    pub fn take_changed(&self) -> Vec<String> {
        self.memory.take_changed().iter().map(|path| path.to_string_lossy().into_owned()).collect()
    }

    pub fn read(&self, path: &str) -> Option<Vec<u8>> {
        self.memory.file(Path::new(path)).map(|file| file.bytes().clone())
    }

    /// Makes a file what it is in the browser's storage, which counts as no change.
    pub fn load(&self, path: &str, bytes: Option<Vec<u8>>) {
        self.memory.load(Path::new(path), bytes);
    }
}

#[wasm_bindgen]
pub fn styled(before_cursor: &str, after_cursor: &str, ending: &str) -> String {
    typing::styled(before_cursor, after_cursor, ending)
}

#[wasm_bindgen(js_name = isFinished)]
pub fn is_finished(text: &str, ending: &str) -> bool {
    typing::is_finished(text, ending)
}

#[wasm_bindgen]
pub fn indentation(before: &str, closing: usize, ending: &str) -> Option<usize> {
    typing::indentation(before, closing, ending)
}
