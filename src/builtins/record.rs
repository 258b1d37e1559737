//! Results that print as people say them and also have fields, such as a bid.

use std::any::Any;
use std::cmp::Ordering;
use std::ops::Deref;
use std::rc::Rc;

use rhai::{Dynamic, Engine, ImmutableString};

use super::{PRINTING, RhaiResult, reader};
use crate::report::Text;

pub trait RecordType: Any {
    /// How the prompt shows it.
    fn view(&self) -> Text;

    /// What it prints as, and equals.
    fn text(&self) -> String {
        self.view().to_string()
    }

    /// Its fields in both languages, and its keys in JSON.
    fn fields(&self) -> Vec<(&'static str, Dynamic)>;

    /// Its place in an order, if its kind has one. Results that differ in that are not equal.
    fn rank(&self) -> Option<usize> {
        None
    }
}

#[derive(Clone)]
pub struct Record(Rc<dyn RecordType>);

impl Record {
    pub fn of(fields: impl RecordType + 'static) -> Dynamic {
        Dynamic::from(Record(Rc::new(fields)))
    }

    /// The result behind it, if that is a `T`.
    pub fn behind<T: RecordType>(&self) -> Option<&T> {
        (&*self.0 as &dyn Any).downcast_ref()
    }

    pub fn field(&self, name: &str) -> Option<Dynamic> {
        self.fields().into_iter().find(|(known, _)| *known == name).map(|(_, value)| value)
    }

    pub fn field_names(&self) -> Vec<&'static str> {
        self.fields().into_iter().map(|(name, _)| name).collect()
    }

    fn get(&mut self, name: ImmutableString) -> RhaiResult<Dynamic> {
        self.field(&name).ok_or_else(|| {
            let names = self.field_names().join(", ");
            format!("there is no field `{name}`; the fields are {names}").into()
        })
    }
}

impl Deref for Record {
    type Target = dyn RecordType;

    fn deref(&self) -> &Self::Target {
        &*self.0
    }
}

pub fn install(engine: &mut Engine) {
    engine.register_type_with_name::<Record>("result").register_indexer_get(Record::get);
    for name in PRINTING {
        reader(engine, name, |record: &mut Record| record.text());
    }
    let tests = [Ordering::is_lt, Ordering::is_le, Ordering::is_gt, Ordering::is_ge];
    for (operator, test) in ["<", "<=", ">", ">="].into_iter().zip(tests) {
        reader(engine, operator, move |a: &mut Record, b: Record| -> RhaiResult<bool> {
            let (a, b) = a.rank().zip(b.rank()).ok_or_else(|| {
                format!("cannot use `{operator}` on these results: compare a field of theirs")
            })?;
            Ok(test(a.cmp(&b)))
        });
    }
    for (operator, same) in [("==", true), ("!=", false)] {
        reader(engine, operator, move |a: &mut Record, b: Record| {
            ((a.text(), a.rank()) == (b.text(), b.rank())) == same
        });
        reader(engine, operator, move |a: &mut Record, b: &str| (a.text() == b) == same);
        reader(engine, operator, move |a: &str, b: Record| (a == b.text()) == same);
    }
}
