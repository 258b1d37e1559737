//! The divisions in Rhai code that have dropped a remainder, and the mark that their quotients carry.
//!
//! The mark is the division's number, in the tag that Rhai keeps with every value.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rhai::{Dynamic, Position};
use rustc_hash::FxHashMap;

use crate::source::Source;

/// Tags are 16 bits wide on the page. Marks count up from here, far from any that a script would set.
const FIRST_MARK: i16 = i16::MIN;
const MOST_DIVISIONS: usize = 30_000;
/// A division whose first so many quotients were used for no share is not followed further.
const MOST_QUOTIENTS: usize = 256;

/// The dividend and the divisor.
type Operands = (i64, i64);

/// A whole number that may have come from a division.
#[derive(Clone, Copy)]
pub struct Quotient {
    value: i64,
    division: usize,
}

impl Quotient {
    pub fn of(value: &Dynamic) -> Option<Self> {
        let number = i64::from(value.tag()) - i64::from(FIRST_MARK);
        let division = usize::try_from(number).ok().filter(|it| *it < MOST_DIVISIONS)?;
        Some(Self { value: value.as_int().ok()?, division })
    }
}

/// One `/` in a source.
pub struct Division {
    pub source: Rc<Source>,
    pub at: Position,
    pub is_divisor_written: bool,
    /// Whether the code also takes the remainder, with `%`.
    pub is_remainder_taken: bool,
    pub is_told: Cell<bool>,
    mark: Option<i16>,
    /// How each marked value came about.
    quotients: RefCell<FxHashMap<i64, Operands>>,
}

impl Division {
    pub fn new(
        source: Rc<Source>,
        at: Position,
        is_divisor_written: bool,
        is_remainder_taken: bool,
    ) -> Self {
        Self {
            source,
            at,
            is_divisor_written,
            is_remainder_taken,
            is_told: Cell::new(false),
            mark: None,
            quotients: RefCell::default(),
        }
    }

    pub fn mark(&self, value: &mut Dynamic, operands: Operands) {
        let mut quotients = self.quotients.borrow_mut();
        if let (Some(mark), Ok(whole)) = (self.mark, value.as_int())
            && !self.is_told.get()
            && quotients.len() < MOST_QUOTIENTS
        {
            quotients.insert(whole, operands);
            value.set_tag(mark.into());
        }
    }
}

#[derive(Default)]
pub struct Divisions(RefCell<Vec<Rc<Division>>>);

impl Divisions {
    pub fn is_empty(&self) -> bool {
        self.0.borrow().is_empty()
    }

    pub fn add(&self, division: Division) -> Rc<Division> {
        let mut all = self.0.borrow_mut();
        if all.len() == MOST_DIVISIONS {
            return Rc::new(division);
        }
        let mark = Some(FIRST_MARK + all.len() as i16);
        Rc::clone(all.push_mut(Rc::new(Division { mark, ..division })))
    }

    /// Where a quotient came from, unless that has had its warning. A variable keeps its tag
    /// through `+=`, so the value must be one that the division gave.
    pub fn behind(&self, quotient: Quotient) -> Option<(Rc<Division>, Operands)> {
        let division = Rc::clone(self.0.borrow().get(quotient.division)?);
        let operands = *division.quotients.borrow().get(&quotient.value)?;
        (!division.is_told.get()).then_some((division, operands))
    }
}
