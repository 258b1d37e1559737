//! `--dry-run`.

use std::path::Path;
use std::rc::Rc;

use super::Program;
use crate::platform::Overlay;
use crate::report::{Console, Style, Text, count_of};
use crate::shell::Options;
use crate::store::{Deed, Place};

/// Puts copies in memory in place of the log and the disk. Gives what will hold the written files.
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
        let changes = self.take_changes(unwritten);

        let title = if changes.is_empty() {
            "Dry run: it would have changed nothing.".to_owned()
        } else {
            let count = count_of(changes.len(), "change");
            format!("Dry run: nothing was stored. It would have made {count}:")
        };

        let mut lines = vec![Text::styled(Style::Strong, title)];
        for change in changes {
            lines.push(Text::plain(format!("  {change}")));
        }
        let _ = self.terminal.show_error(&Text::join(lines, "\n"));
    }

    /// They are taken, so that the next run of a watched script starts with none.
    fn take_changes(&self, unwritten: &Overlay) -> Vec<String> {
        let mut changes = Vec::new();

        let doings = self.options.doings.take();
        for change in &doings.undone {
            changes.push(format!("undoing {}", with_values(change)));
        }
        for change in &doings.made {
            changes.push(with_values(change));
        }

        let here = self.options.platform.files.real_path(Path::new("."));
        for (path, bytes) in unwritten.files.take() {
            // A folder has no bytes, and is only made for a file that is listed.
            if bytes.is_some() {
                let path = path.strip_prefix(&here).unwrap_or(&path);
                changes.push(format!("writing {}", path.display()));
            }
        }
        changes
    }
}

/// The change, and under it a line for each item.
fn with_values(change: &Deed) -> String {
    let mut lines = vec![change.action.as_str()];
    for line in &change.values {
        // Of a new transaction without a note, the change itself says all.
        if !line.ends_with(&change.action) {
            lines.push(line);
        }
    }
    lines.join("\n    ")
}
