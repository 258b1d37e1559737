//! Results that print as people say them and also have fields, such as a bid.

use std::any::Any;
use std::cmp::Ordering;
use std::ops::Deref;
use std::rc::Rc;

use rhai::{Dynamic, Engine, EvalAltResult, ImmutableString};

use super::reader;
use crate::report::Text;

pub trait RecordType: Any {
    /// What it prints as, and equals.
    fn text(&self) -> String;

    /// Its fields in both languages, and its keys in JSON.
    fn fields(&self) -> Vec<(&'static str, Dynamic)>;

    /// Its place in an order, if its kind has one. Results that differ in that are not equal.
    fn rank(&self) -> Option<usize> {
        None
    }

    /// How the prompt shows it.
    fn view(&self) -> Text {
        Text::plain(self.text())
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

    fn get(&mut self, name: ImmutableString) -> Result<Dynamic, Box<EvalAltResult>> {
        self.field(&name).ok_or_else(|| {
            let names: Vec<&str> = self.fields().iter().map(|(name, _)| *name).collect();
            format!("there is no field `{name}`; the fields are {}", names.join(", ")).into()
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
    for name in ["print", "to_string", "debug", "to_debug"] {
        reader(name).register_into_engine(engine, |record: &mut Record| record.text());
    }
    type Test = fn(Ordering) -> bool;
    let tests: [(&str, Test); 4] = [
        ("<", Ordering::is_lt),
        ("<=", Ordering::is_le),
        (">", Ordering::is_gt),
        (">=", Ordering::is_ge),
    ];
    for (operator, test) in tests {
        reader(operator).register_into_engine(engine, move |a: &mut Record, b: Record| {
            let order = a.rank().zip(b.rank()).map(|(a, b)| test(a.cmp(&b)));
            order.ok_or_else(|| {
                Box::<EvalAltResult>::from(format!(
                    "cannot use `{operator}` on these results: compare a field of theirs"
                ))
            })
        });
    }
    for (operator, same) in [("==", true), ("!=", false)] {
        reader(operator).register_into_engine(engine, move |a: &mut Record, b: Record| {
            ((a.text(), a.rank()) == (b.text(), b.rank())) == same
        });
        reader(operator)
            .register_into_engine(engine, move |a: &mut Record, b: &str| (a.text() == b) == same);
        reader(operator)
            .register_into_engine(engine, move |a: &str, b: Record| (a == b.text()) == same);
    }
}
