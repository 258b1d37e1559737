//! Values that come one at a time, such as a file's lines.

use std::rc::Rc;

use rhai::{Array, Dynamic, Engine};

use super::context::stopped;
use super::{RhaiResult, reader};
use crate::guard;

/// Its copies share their place in it.
#[derive(Clone)]
pub struct Stream(Rc<dyn Fn() -> Result<Option<Dynamic>, String>>);

impl Stream {
    pub fn new(read: impl Fn() -> Result<Option<Dynamic>, String> + 'static) -> Self {
        Self(Rc::new(read))
    }

    pub fn read(&self) -> Result<Option<Dynamic>, String> {
        (self.0)()
    }
}

impl Iterator for Stream {
    type Item = RhaiResult<Dynamic>;

    fn next(&mut self) -> Option<Self::Item> {
        let item = self.read();
        item.map_err(|message| guard::halted().map_or_else(|| message.into(), stopped)).transpose()
    }
}

pub fn install(engine: &mut Engine) {
    engine
        .register_type_with_name::<Stream>("stream")
        .register_iterator_result::<Stream, Dynamic>();
    reader(engine, "to_array", |stream: Stream| stream.collect::<Result<Array, _>>());
}
