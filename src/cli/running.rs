//! Running a script as the whole of a program.

use super::Program;
use crate::prompt::Workspace;
use crate::shell::lint::lint;
use crate::shell::{Error, Options};
use crate::source::Source;
use crate::store::Place;

/// Those that keep a script from the usual log, if they stand before its name.
const SAFEGUARDS: [&str; 2] = ["--db", "--dry-run"];

impl Program<'_> {
    /// Gives the workspace, which is slow to drop.
    pub(super) fn run_program(
        &self,
        options: Options,
        script: Source,
        args: &[String],
    ) -> Result<Workspace, Error> {
        let is_given = |flag: &&str| args.iter().any(|arg| arg.split('=').next() == Some(flag));
        let mut strays: Vec<_> = SAFEGUARDS.into_iter().filter(is_given).collect();
        if let (Place::File(log), false) = (&options.log, strays.is_empty()) {
            let sources = lint(&options, &[], script.clone(), self.pinned)?.sources;
            strays.retain(|flag| sources.iter().all(|source| !source.text.contains(flag)));
            if let Some(flag) = strays.first() {
                options.doings.borrow_mut().warn_at_first_write(format!(
                    "this is writing to {}: {flag} went to the script, which does not use it. \
                     For cardsh, it goes before the script's name",
                    log.display()
                ));
            }
        }
        let mut workspace = self.workspace(Options { args: args.to_vec(), ..options });
        workspace.run_program(script).map(|()| workspace)
    }
}
