//! What built-ins ask of the shell around them.

use std::rc::Rc;

use rhai::{Dynamic, FnPtr, NativeCallContext};

use crate::keeper::hooks::HouseRules;
use crate::lisp;
use crate::report::Text;

pub type KeptFunction = Rc<dyn Fn(Dynamic) -> lisp::Result<()>>;

pub trait Services: HouseRules {
    /// The value as the prompt shows it, but uncut; none if the prompt would show nothing.
    fn view(&self, value: &Dynamic, columns: Option<&[String]>) -> lisp::Result<Option<Text>>;

    /// A function that can still be called when the code that `caller` runs has ended.
    fn keep(&self, function: FnPtr, caller: &NativeCallContext) -> KeptFunction;
}
