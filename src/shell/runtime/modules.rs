//! The files that a runtime has loaded, and those that it is running.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;

use rhai::Module;

use crate::lisp::Namespace;
use crate::source::Source;

#[derive(Clone)]
pub enum Loaded {
    Rhai(Rc<Module>),
    Lisp(Rc<Namespace>),
}

#[derive(Default)]
pub struct Modules {
    /// Each file with the text that it was loaded from, so that an edited file is loaded again.
    pub loaded: RefCell<BTreeMap<PathBuf, (Rc<Source>, Loaded)>>,
    /// The sources being run, innermost last.
    pub running: RefCell<Vec<Rc<Source>>>,
}

impl Modules {
    pub fn while_running<T>(&self, source: &Rc<Source>, work: impl FnOnce() -> T) -> T {
        self.running.borrow_mut().push(Rc::clone(source));
        let done = work();
        self.running.borrow_mut().pop();
        done
    }

    /// Forgets the runs that a panic cut short.
    pub fn recover(&self) {
        self.running.take();
    }

    pub fn named(&self, name: &str) -> Option<Rc<Source>> {
        self.loaded.borrow().values().map(|(source, _)| source).find(|it| it.name == name).cloned()
    }

    /// The folder of `source`, or else of the one that is running.
    pub fn folder_of(&self, source: Option<&Source>) -> PathBuf {
        let running = self.running.borrow();
        let source = source.or(running.last().map(Rc::as_ref));
        source.map(|source| source.folder.clone()).unwrap_or_default()
    }
}
