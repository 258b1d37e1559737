//! What is known of a value without running anything: whether it is a record, or a list of them.

use crate::builtins::slips::{KeySpelling, lacking_key};
use crate::builtins::{Builtin, RecordKind, Shape};
use crate::lisp::{Error as Slip, ErrorKind};
use crate::track::columns::Slot;

/// The functions of either language that call a function with each item of a list, or only take a
/// list, by what they give: some of its items, one of them, another list, or anything.
const KEEPERS: &str = "filter filterv remove sorted_by sort sort_by order_by reverse take drop \
                       take_while drop_while take_last rest vec extract retain drain";
const PICKERS: &str = "first second last nth rand_nth get find min_by max_by pop shift";
const MAPPERS: &str = "map mapv keep mapcat keys values split";
const VISITORS: &str = "reduce index_of some all every find_map run sum mean group_by count_by";

pub(super) fn is_among(name: &str, list: &str) -> bool {
    list.split(' ').any(|known| known == name)
}

impl Shape {
    pub(super) fn is_list(self) -> bool {
        matches!(self, Self::List(_) | Self::AnyList)
    }

    pub(super) fn item(self) -> Self {
        if let Self::List(kind) = self { Self::One(kind) } else { Self::Unknown }
    }

    /// What is known of a value that has one of two shapes.
    pub(super) fn or(self, other: Self) -> Self {
        match self == other {
            true => self,
            false if self.is_list() && other.is_list() => Self::AnyList,
            false => Self::Unknown,
        }
    }

    /// What is still known once something has been put in.
    pub(super) fn filled(self) -> Self {
        self.or(Self::AnyList)
    }

    /// What a library's function gives, and what it hands to a function among its arguments.
    pub(super) fn through(self, name: &str, builtin: Option<&Builtin>) -> (Self, Self) {
        match builtin {
            Some(it) if it.name == "convert" => (self, Self::Unknown),
            Some(it) if it.adds_field => (it.result.filled(), Self::Unknown),
            Some(it) if it.result != Self::Unknown => (it.result, Self::Unknown),
            _ if !self.is_list() => (Self::Unknown, Self::Unknown),
            _ if is_among(name, KEEPERS) => (self, self.item()),
            _ if is_among(name, PICKERS) => (self.item(), self.item()),
            _ if is_among(name, MAPPERS) => (Self::AnyList, self.item()),
            _ if is_among(name, VISITORS) => (Self::Unknown, self.item()),
            _ => (Self::Unknown, Self::Unknown),
        }
    }

    /// The shape of a field, or why there is none. `spelt` writes a key as the script's language does.
    pub(super) fn field(self, key: &str, spelt: KeySpelling) -> Result<Self, Slip> {
        let lacks = |what| Slip::plain(format!("{what} has no field `{}`", (spelt.key)(key)));
        let kind = match self {
            Self::Unknown => return Ok(self),
            Self::One(kind) => kind,
            Self::List(_) if self.item().field(key, spelt).is_ok() => {
                let help = "each of its records has one: go through them";
                return Err(lacks("a list").with_help(help));
            }
            _ => return Err(lacks("a list").of_kind(ErrorKind::UnknownMember)),
        };
        let keys: Vec<_> = kind.headings().iter().map(|it| it.key).collect();
        if keys.contains(&key) {
            Ok(match Slot::of(key).filter(|_| kind == RecordKind::Session) {
                Some(Slot::Hands) => Self::List(RecordKind::Hand),
                Some(Slot::Tags | Slot::Tables | Slot::Rounds) => Self::AnyList,
                _ => Self::Unknown,
            })
        } else {
            Err(lacking_key(kind, key, &keys, &[], spelt))
        }
    }
}
