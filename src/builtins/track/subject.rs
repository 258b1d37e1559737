//! What a question is asked about: which sessions, and in which groups.

use std::collections::BTreeMap;

use rhai::{Dynamic, FnPtr};

use crate::builtins::{Call, CallResult, Given, notation, tabular};
use crate::guard;
use crate::track::{Books, FieldValue, Filter, Grouping, set_field};

/// What the groups of a function are called.
pub const GROUP: &str = "group";

pub struct Subject<'a> {
    call: &'a Call<'a>,
    pub books: Books,
    /// The script's own list, and the place in it of each session.
    own: Option<(Given<'a>, Vec<usize>)>,
    /// What a function has answered, by the label of that group.
    answers: BTreeMap<String, Dynamic>,
}

impl<'a> Subject<'a> {
    /// The subject, and the other arguments in their order.
    ///
    /// The sessions are a list or a filter in any place, so that `sessions().plot("venue")` and
    /// `(->> (sessions) (plot "venue"))` both read well. Without one, they are the whole log.
    pub fn of<const OTHERS: usize>(
        call: &'a Call<'a>,
    ) -> CallResult<(Self, [Option<Given<'a>>; OTHERS])> {
        let mut given: Vec<Given> = (0..=OTHERS).map_while(|at| call.optional(at)).collect();
        // Lisp's nil is an empty list.
        let is_subject =
            |it: &Given| it.value.is_array() || it.value.is_map() || it.value.is_unit();
        let place = given.iter().position(is_subject);
        let mut own = None;
        let books = match place.map(|place| given.remove(place).named("sessions")) {
            Some(filter) if filter.value.is_map() => call.log().books(&filter.filter()?)?,
            Some(list) => {
                let (places, sessions) = list.results()?;
                own = Some((list, places));
                Books::of(sessions, call.log().exchange()?)
            }
            None if given.len() > OTHERS => {
                return Err(call.given(OTHERS).wrong("a list of sessions, or a filter"));
            }
            None => call.log().books(&Filter::default())?,
        };
        let subject = Self { call, books, own, answers: BTreeMap::new() };
        Ok((subject, std::array::from_fn(|at| given.get(at).copied())))
    }

    /// The grouping by a name, or by a function of a session's record.
    pub fn grouping(&mut self, key: Given) -> CallResult<Grouping> {
        if let Some(function) = key.value.read_lock::<FnPtr>().map(|function| function.clone()) {
            self.label_with(&function)?;
            return Ok(Grouping::by_field(GROUP));
        }
        let key = key.named("key");
        let name = key.text().map_err(|_| key.wrong("a name such as \"venue\", or a function"))?;
        // A field that none of these sessions has is no mistake, if others have it.
        let all = || self.call.log().books(&Filter::default());
        let among_all = |_| Grouping::named(&name, &all()?.sessions);
        Ok(Grouping::named(&name, &self.books.sessions).or_else(among_all)?)
    }

    /// Makes the function's answer each session's only field.
    fn label_with(&mut self, function: &FnPtr) -> CallResult<()> {
        let call = self.call;
        let from = call.keeper().viewpoint()?;
        for (index, session) in self.books.sessions.iter_mut().enumerate() {
            guard::check()?;
            let record = match &self.own {
                Some((list, places)) => list.value.as_array_ref()?[places[index]].clone(),
                None => tabular::record(session, &from),
            };
            let answer = function.call_raw(call.rhai, None, [record])?.flatten();
            let given = call.given(0).with_value(&answer);
            let in_words = |_| FieldValue::Text(notation::plain(call.rhai, &answer));
            let label = given.present().map(|it| it.field_value().unwrap_or_else(in_words));
            session.labels.fields.clear();
            set_field(&mut session.labels.fields, GROUP, label)?;
            if let Some(label) = session.labels.fields.get(GROUP) {
                self.answers.entry(label.to_string()).or_insert(answer);
            }
        }
        Ok(())
    }

    /// A group's label as a script gets it.
    pub fn label(&self, label: &FieldValue) -> Dynamic {
        self.answers.get(&label.to_string()).cloned().unwrap_or_else(|| tabular::field(label))
    }
}
