//! What a section is loaded with: its own code, what it borrows, and the other steps that it calls.
//!
//! A borrowed helper is copied into the borrower's shell, with all that it uses. Where that would
//! give a name two meanings, the helper stays apart in a shell of its own, and is called there.

use std::collections::BTreeSet;
use std::ops::Range;

use super::{Part, Program};
use crate::shell::syntax::outline::Piece;
use crate::shell::{Language, Shell};
use crate::tutor::course::{Code, Course};
use crate::tutor::texts::{is_declaration, is_function, is_lasting, loading_order};

#[derive(Default, PartialEq, Hash)]
pub struct Scope {
    /// In the order in which they load.
    pub codes: Vec<Code>,
    /// Which of them are the section's own.
    pub own: Range<usize>,
    pub apart: Vec<Apart>,
    /// The steps whose functions the section's work may call.
    pub called: BTreeSet<usize>,
    /// Those that only other code in it names, and that it does not define.
    pub named: BTreeSet<usize>,
}

/// A borrowed helper that is loaded in another shell.
#[derive(PartialEq, Hash)]
pub struct Apart {
    pub name: String,
    /// The numbers of arguments with which it may be called.
    pub counts: Vec<usize>,
    pub scope: Scope,
}

/// Whose a name is, if an earlier step has a helper called as a built-in is.
#[derive(Clone, Copy, PartialEq)]
enum Precedence {
    /// The helper's, in the language in which it is written. So a Rhai `double` leaves the Lisp's alone.
    Helper,
    BuiltIn,
}

/// A part, by the place of its section and its own place in that.
type Place = (usize, usize);

/// The most arguments with which Rhai may call a Lisp helper that stays apart.
const MOST_ARGUMENTS: usize = 8;

impl Program {
    /// The section at `home` as it is most likely meant, for calling its `function`.
    pub fn scope(&self, course: &Course, reader: &Shell, home: usize, function: &str) -> Scope {
        Resolver { program: self, course, reader, precedence: Precedence::Helper }
            .scope(home, function)
    }

    /// The ways in which the section at `home` can be meant, the likeliest first. Mostly there is one.
    pub fn readings(
        &self,
        course: &Course,
        reader: &Shell,
        home: usize,
        function: &str,
    ) -> Vec<Scope> {
        let usual = Resolver { program: self, course, reader, precedence: Precedence::Helper };
        let strict = Resolver { precedence: Precedence::BuiltIn, ..usual };

        let mut readings = vec![usual.scope(home, function)];
        for other in [strict.scope(home, function), usual.as_one_script(home, function)] {
            if !readings.contains(&other) {
                readings.push(other);
            }
        }
        readings
    }

    /// A step's scope for trying things out in `language`: it has all that could be borrowed or called.
    pub fn open_scope(
        mut self,
        course: &Course,
        reader: &Shell,
        step: usize,
        language: Language,
    ) -> Scope {
        // This part stands for what will be typed, and may use any name.
        let words = self.parts().filter_map(|part| part.name.clone()).collect();
        let function = course.steps[step].function(Language::Rhai);
        let piece = Piece { language, text: String::new(), function: None };
        let future = Part { piece, code: Code::new(language, "", ""), name: None, words };
        let home = self.make_section(Some(step));
        self.sections[home].parts.push(future);

        let mut scope = self.scope(course, reader, home, &function);
        scope.called = (0..course.steps.len()).collect();
        scope.named.clear();
        scope
    }

    /// A step's function in the section at `home`, with all that it uses but other steps' functions.
    pub fn answer(&self, course: &Course, home: usize, function: &str) -> Vec<&Part> {
        let own = &self.sections[home];
        let mut parts: Vec<_> = own.parts.iter().collect();
        for section in self.sections.iter().filter(|section| section.step != own.step) {
            parts.extend(
                section.parts.iter().filter(|it| it.name().is_none_or(|it| !own.defines(it))),
            );
        }

        let roots = own.parts.iter().filter(|part| part.defines(function)).collect();
        reached(course, roots, &parts)
    }
}

/// `roots`, and the helpers and values among `parts` that they use.
fn reached<'a>(course: &Course, mut roots: Vec<&'a Part>, parts: &[&'a Part]) -> Vec<&'a Part> {
    let mut rest = parts.to_vec();
    rest.retain(|part| is_helper(course, part) && !roots.iter().any(|it| std::ptr::eq(*it, *part)));

    // The list grows while it is walked, until no part mentions one of the rest.
    let mut walked = 0;
    while let Some(&user) = roots.get(walked) {
        roots.extend(rest.extract_if(.., |part| uses(user, part)));
        walked += 1;
    }
    roots
}

fn uses(user: &Part, used: &Part) -> bool {
    used.name().is_some_and(|name| user.mentions(name))
}

/// Whether it defines a name that is no step's.
fn is_helper(course: &Course, part: &Part) -> bool {
    part.name().is_some_and(|name| course.step_called(name).is_none())
}

#[derive(Clone, Copy)]
struct Resolver<'a> {
    program: &'a Program,
    course: &'a Course,
    reader: &'a Shell,
    precedence: Precedence,
}

impl<'a> Resolver<'a> {
    fn part(&self, (section, index): Place) -> &'a Part {
        &self.program.sections[section].parts[index]
    }

    fn places(&self, section: usize, is_wanted: impl Fn(&Part) -> bool) -> Vec<Place> {
        let parts = self.program.sections[section].parts.iter().enumerate();
        parts.filter(|(_, part)| is_wanted(part)).map(|(index, _)| (section, index)).collect()
    }

    /// The section whose helper or value `name` means in a part: its own, or the nearest before it.
    fn owner(&self, user: Place, name: &str) -> Option<usize> {
        let sections = &self.program.sections[..=user.0];
        let owner = sections.iter().rposition(|section| section.defines(name))?;
        if self.course.step_called(name).is_some() {
            return None;
        }
        if owner == user.0 {
            return Some(owner);
        }

        let language = self.part(user).code.language;
        let mut definitions = sections[owner].parts.iter().filter(|part| part.defines(name));
        let is_preferred = self.precedence == Precedence::Helper
            && definitions.any(|part| part.code.language == language);
        (is_preferred || !self.reader.is_built_in(name, language)).then_some(owner)
    }

    /// Parts of earlier sections, with all that they use and their sections' declarations.
    fn with_needs(&self, mut waiting: Vec<Place>) -> BTreeSet<Place> {
        let mut found = BTreeSet::new();
        while let Some(place) = waiting.pop() {
            if !found.insert(place) {
                continue;
            }

            waiting.extend(self.places(place.0, |part| is_lasting(&part.piece)));
            for word in &self.part(place).words {
                if let Some(owner) = self.owner(place, word) {
                    waiting.extend(self.places(owner, |part| part.defines(word)));
                }
            }
        }
        found
    }

    /// Whether a name in one of the `users` would come to mean one of the `others`, and should not.
    fn is_captured(&self, users: &BTreeSet<Place>, others: &BTreeSet<Place>) -> bool {
        for &other in others {
            let part = self.part(other);
            let Some(name) = part.name().filter(|_| is_helper(self.course, part)) else { continue };

            let mut naming = users.iter().filter(|&&user| self.part(user).mentions(name));
            if naming.any(|&user| self.owner(user, name) != Some(other.0)) {
                return true;
            }
        }
        false
    }

    /// The section at `home`, for calling its `function`.
    fn scope(&self, home: usize, function: &str) -> Scope {
        let own = self.places(home, |_| true);
        let mut loaded: BTreeSet<Place> = own.iter().copied().collect();
        let mut apart = Vec::new();

        for (name, owner) in self.borrowed_by(&own) {
            let definitions = self.places(owner, |part| part.defines(name));
            let is_callable = definitions.iter().all(|&it| is_function(&self.part(it).piece));
            let group = self.with_needs(definitions);

            let clashes = self.is_captured(&loaded, &group) || self.is_captured(&group, &loaded);
            if clashes && is_callable {
                apart.push(self.apart(owner, name));
            } else {
                loaded.extend(group);
            }
        }

        // What was required in one step can be used in the next, as at any prompt.
        for earlier in (0..home).filter(|_| self.precedence == Precedence::Helper) {
            let group = self.with_needs(self.places(earlier, |part| is_lasting(&part.piece)));
            if !self.is_captured(&loaded, &group) {
                loaded.extend(group);
            }
        }

        loaded.retain(|place| place.0 != home);
        let mut loaded = Vec::from_iter(loaded);
        loaded.sort_by_key(|&place| (place.0, !is_rhai_function(self.part(place))));
        let borrowed: Vec<_> = loaded.into_iter().map(|place| self.part(place)).collect();
        self.assembled(home, function, [&borrowed, &[]], apart)
    }

    /// The names that a section's parts use and do not have, each with the section that has it.
    fn borrowed_by(&self, own: &[Place]) -> BTreeSet<(&'a str, usize)> {
        let mut borrowed = BTreeSet::new();
        // The first section has nobody to borrow from.
        for &place in own.iter().filter(|place| place.0 > 0) {
            for word in &self.part(place).words {
                if let Some(owner) = self.owner(place, word).filter(|&owner| owner != place.0) {
                    borrowed.insert((word.as_str(), owner));
                }
            }
        }
        borrowed
    }

    fn apart(&self, owner: usize, name: &str) -> Apart {
        let mut counts = self.program.counts_of(name);
        if counts.is_empty() {
            counts.extend(0..=MOST_ARGUMENTS);
        }
        Apart { name: name.to_owned(), counts, scope: self.scope(owner, name) }
    }

    /// The section among all the others that have something for it, as if they were one script. A
    /// hand-in may have been written so, and then a helper can stand anywhere.
    fn as_one_script(&self, home: usize, function: &str) -> Scope {
        let sections = &self.program.sections;
        let own = &sections[home];
        let everything: Vec<_> = self.program.parts().collect();
        let used = reached(self.course, own.parts.iter().collect(), &everything);

        let mut shared: Vec<Vec<&Part>> = Vec::new();
        for section in sections {
            let mut parts: Vec<_> = section.parts.iter().collect();
            if section.step != own.step {
                parts.retain(|part| {
                    part.name().is_none_or(|it| is_helper(self.course, part) && !own.defines(it))
                });
                let is_used = |part: &Part| used.iter().any(|it| std::ptr::eq(*it, part));
                if !parts.iter().any(|part| is_used(part) || is_lasting(&part.piece)) {
                    parts.clear();
                }
            }
            shared.push(parts);
        }

        let order = loading_order(shared.len(), |user, used| {
            let mut offered = shared[used].clone();
            offered.retain(|part| part.name().is_some_and(|it| !sections[user].defines(it)));
            shared[user].iter().any(|it| offered.iter().any(|part| needs_to_load(it, part)))
        });
        let mut before = Vec::new();
        let mut after = Vec::new();
        let mut is_past_home = false;
        for section in order {
            is_past_home |= section == home;
            for &part in shared[section].iter().filter(|_| section != home) {
                if is_past_home && !is_declaration(&part.piece) {
                    after.push(part);
                } else {
                    before.push(part);
                }
            }
        }
        before.sort_by_key(|part| !is_declaration(&part.piece));
        self.assembled(home, function, [&before, &after], Vec::new())
    }

    /// The section between the borrowed parts that load before and after it.
    fn assembled(
        &self,
        home: usize,
        function: &str,
        [before, after]: [&[&Part]; 2],
        apart: Vec<Apart>,
    ) -> Scope {
        let section = &self.program.sections[home];
        let mut codes: Vec<_> = before.iter().map(|part| part.code.clone()).collect();
        codes.extend(section.codes.iter().cloned());
        let own = before.len()..codes.len();
        codes.extend(after.iter().map(|part| part.code.clone()));

        let mut parts: Vec<_> = section.parts.iter().collect();
        parts.extend(before.iter().chain(after));

        // Where the definition cannot be told, any mention may be it.
        let is_defined = section.defines(function);
        let mut roots = parts.clone();
        roots.retain(|part| {
            let is_it = if is_defined { part.defines(function) } else { part.mentions(function) };
            is_it || is_lasting(&part.piece)
        });
        let mut called = self.steps_in(&reached(self.course, roots, &parts));
        let mut named = self.steps_in(&parts);
        named.retain(|&step| !section.defines(&self.course.steps[step].function(Language::Rhai)));

        for helper in &apart {
            called.extend(&helper.scope.called);
            named.extend(&helper.scope.named);
        }
        named.retain(|step| !called.contains(step));
        Scope { codes, own, apart, called, named }
    }

    fn steps_in(&self, parts: &[&Part]) -> BTreeSet<usize> {
        let mut steps = BTreeSet::new();
        for (index, step) in self.course.steps.iter().enumerate() {
            let function = step.function(Language::Rhai);
            if parts.iter().any(|part| part.mentions(&function)) {
                steps.insert(index);
            }
        }
        steps
    }
}

/// Only a Rhai function can use a name that is defined after it.
fn needs_to_load(user: &Part, used: &Part) -> bool {
    uses(user, used) && !is_rhai_function(user)
}

fn is_rhai_function(part: &Part) -> bool {
    part.code.language == Language::Rhai && is_function(&part.piece)
}
