//! Running a script as the whole of a program.

use std::path::Path;

use clap::CommandFactory;

use super::args::Args;
use super::{Program, kept, wrong_usage};
use crate::prompt::{Workspace, scripts};
use crate::shell::{Error, Language, Options};
use crate::source::Source;
use crate::suggest::nearest;

impl Program<'_> {
    /// `cardsh FILE`. A word that is no file, and does not look like one, was meant as a command.
    pub(super) fn run_file(&self, word: &str, args: &[String]) -> Result<(), Error> {
        let path = Path::new(word);
        if self.options.platform.files.kind(path).is_none() && !scripts::looks_like_path(word) {
            wrong_usage(self.no_such_command(word));
        }

        let script = self.options.read_source(path)?;
        kept(self.run_program(self.options.clone(), script, args)?);
        Ok(())
    }

    fn no_such_command(&self, word: &str) -> String {
        let message = format!("there is no command or file called {word:?}");
        let commands: Vec<_> = Args::command().get_subcommands().map(ToString::to_string).collect();

        if let Some(command) = nearest(word, commands) {
            format!("{message}; did you mean `cardsh {command}`?")
        } else if scripts::find(&self.options, word, Language::Rhai).is_ok() {
            format!("{message}; did you mean `cardsh run {word}`?")
        } else {
            message
        }
    }

    /// Gives the workspace, which is slow to drop.
    pub(super) fn run_program(
        &self,
        options: Options,
        script: Source,
        args: &[String],
    ) -> Result<Workspace, Error> {
        let mut workspace = self.workspace(Options { args: args.to_vec(), ..options });
        workspace.run_program(script)?;
        self.refuse_reading_of_no_log()?;
        Ok(workspace)
    }
}
