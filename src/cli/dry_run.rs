//! `--dry-run`.

use std::path::Path;
use std::rc::Rc;

use super::Program;
use crate::platform::Overlay;
use crate::report::{Console, Style, Text, count_of};
use crate::shell::Options;
use crate::store::Place;

pub fn make_dry(options: &mut Options) -> Rc<Overlay> {
    options.log = match &options.log {
        Place::File(path) => Place::CopyOf(path.clone()),
        _ => Place::Memory,
    };
    options.platform.files.overlay()
}

impl Program<'_> {
    /// Lists what a dry run would have changed.
    pub(super) fn end_dry_run(&self) {
        let Some(unwritten) = &self.unwritten else { return };
        let doings = self.options.doings.take();
        let files = unwritten.files.take();
        let here = self.options.platform.files.real_path(Path::new("."));
        let files = files.iter().filter(|(_, bytes)| bytes.is_some());
        let paths = files.map(|(path, _)| path.strip_prefix(&here).unwrap_or(path).display());
        let lines = (doings.undone.iter().map(|it| format!("undoing {}", it.action)))
            .chain(doings.made.iter().map(|it| it.action.clone()))
            .chain(paths.map(|path| format!("writing {path}")));
        let lines: Vec<_> = lines.map(|line| Text::plain(format!("  {line}"))).collect();
        let changes = count_of(lines.len(), "change");
        let title = match lines.len() {
            0 => "Dry run: it would have changed nothing.".to_owned(),
            _ => format!("Dry run: nothing was stored. It would have made {changes}:"),
        };
        let title = Text::styled(Style::Strong, title);
        let _ = self.terminal.show_error(&Text::join([title].into_iter().chain(lines), "\n"));
    }
}
