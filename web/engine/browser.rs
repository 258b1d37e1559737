//! The platform of a worker in a browser.

use std::rc::Rc;
use std::time::Duration;

use cardsh::page::{Clock, Files, Lookout, Platform};
use jiff::ZonedDateTime;
use wasm_bindgen::prelude::*;

use crate::memory::{Memory, ROOT};
use crate::stack;

/// What a phone can be expected to grant.
const MOST_MEGABYTES: usize = 256;

#[wasm_bindgen(typescript_custom_section)]
const HOST: &str = "export interface Host {
    emit(piece: string, followsWrite: boolean): void;
    wantsStop(): boolean;
    locales(): string;
}";

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "Host")]
    pub type Host;

    #[wasm_bindgen(method)]
    pub fn emit(this: &Host, piece: &str, follows_write: bool);

    #[wasm_bindgen(method, js_name = wantsStop)]
    fn was_told_to_stop(this: &Host) -> bool;

    /// The browser's languages, with commas between them.
    #[wasm_bindgen(method)]
    fn locales(this: &Host) -> String;

    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    fn milliseconds() -> f64;

    #[wasm_bindgen(js_namespace = crypto, js_name = getRandomValues)]
    fn fill_randomly(bytes: &mut [u8]);
}

pub fn platform(host: Rc<Host>, memory: Rc<Memory>) -> Platform {
    let locales: Vec<String> = host.locales().split(',').map(str::to_owned).collect();

    Platform {
        files: Files::new(memory).for_locales(&locales),
        // It is the working folder, so that messages name files as the screens do.
        home: Ok("".into()),
        user_folder: Some(ROOT.into()),
        clock: Rc::new(WorkerClock),
        entropy,
        stack: stack::large,
        more_stack: stack::more(),
        most_megabytes: MOST_MEGABYTES,
        lookout: Some(host),
    }
}

fn entropy() -> u64 {
    let mut bytes = [0; 8];
    fill_randomly(&mut bytes);
    u64::from_le_bytes(bytes)
}

impl Lookout for Host {
    fn wants_stop(&self) -> bool {
        self.was_told_to_stop()
    }

    fn has_stack(&self) -> bool {
        stack::has_room()
    }
}

struct WorkerClock;

impl Clock for WorkerClock {
    fn now(&self) -> ZonedDateTime {
        ZonedDateTime::now()
    }

    fn elapsed(&self) -> Duration {
        Duration::from_secs_f64(milliseconds() / 1000.0)
    }

    /// A worker can block only on shared memory, which needs headers that a plain host does not set.
    fn sleep(&self, time: Duration) {
        let began = self.elapsed();
        while self.elapsed() - began < time {}
    }
}
