//! A bar that appears once work has taken a while, and is cleared when it is dropped.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::platform::Clock;

/// Work that is done sooner needs no bar.
const PATIENCE: Duration = Duration::from_millis(200);

/// It draws on standard error, and only if that is a terminal.
pub struct LateBar<'a> {
    clock: &'a dyn Clock,
    began: Duration,
    template: &'static str,
    bar: Option<ProgressBar>,
}

impl<'a> LateBar<'a> {
    pub fn start(clock: &'a dyn Clock, template: &'static str) -> Self {
        Self { clock, began: clock.elapsed(), template, bar: None }
    }

    pub fn show(&mut self, done: u64, all: u64) {
        if self.clock.elapsed() - self.began <= PATIENCE {
            return;
        }

        let bar = self.bar.get_or_insert_with(|| {
            let style = ProgressStyle::with_template(self.template).expect("the template is fixed");
            ProgressBar::new(all).with_style(style).with_finish(ProgressFinish::AndClear)
        });
        bar.set_position(done);
    }
}
