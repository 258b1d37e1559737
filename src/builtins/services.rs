//! What built-ins ask of the shell around them.

use rhai::{Dynamic, FnPtr, NativeCallContext};

use super::track::hooks::{Hook, Reaction};
use crate::lisp;
use crate::report::Text;

pub trait Services {
    /// The value as the prompt shows it, but uncut; none if the prompt would show nothing.
    fn view(&self, value: &Dynamic, columns: Option<&[String]>) -> lisp::Result<Option<Text>>;

    /// A function that can still be called when the code that `caller` runs has ended.
    fn keep(&self, function: FnPtr, caller: &NativeCallContext) -> Reaction;

    /// The hooks of the user's rules files.
    fn house_rules(&self) -> lisp::Result<Vec<Hook>>;
}
