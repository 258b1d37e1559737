//! Chains of fields, indexes and methods, such as `sessions()[0].tags.len()`.

use rhai::Expr;

use super::Guards;
use super::evident::Evident;
use super::keys::Absence;
use super::path::is_place;
use crate::shell::rhai::tree::{self, Link, Rewrite};

/// Fields and indexes, and then the methods that follow them.
#[derive(Default)]
struct Stretch {
    fields: Vec<Link>,
    /// With any later links that are not guarded.
    rest: Vec<Link>,
}

impl Guards<'_> {
    /// Guards a chain whose value is read. `absence` is about its last key.
    pub(super) fn read_chain(&self, chain: Expr, absence: Absence) -> Expr {
        let (mut value, links) = tree::unchain(chain);
        let mut checks = self.checks_of_methods(&value, &links);
        let doubting = self.doubting_method(&links);
        self.first_operand(&mut value, links.first().and_then(Link::method));

        let stretches = self.stretches(links);
        let count = stretches.len();
        for (place, stretch) in stretches.into_iter().enumerate() {
            let absence = match stretch.rest.first() {
                Some(next) if next.is_optional() => Absence::Defaulted,
                None if place + 1 == count => absence,
                _ => Absence::Unexpected,
            };
            value = self.stretch(value, stretch, absence, &mut checks);
        }

        if let Some(site) = doubting {
            value = tree::watched(value, move |_, _| {
                site.claim_doubt();
                Ok(())
            });
        }
        if checks.is_empty() {
            return value;
        }
        // The checks have no value, so `??` goes on to the chain.
        let at = value.position();
        checks.push(value);
        Expr::Coalesce(Box::new(checks.into_iter().collect()), at)
    }

    /// Whether a link may look up a map's key.
    pub(super) fn may_be_key(&self, link: &Link) -> bool {
        match link.is_index {
            true => self.evidence.kind(&link.operand) != Evident::Number,
            false => link.method().is_none(),
        }
    }

    /// Cuts a chain after each method that a key follows. What a method gives is a copy anyway.
    fn stretches(&self, links: Vec<Link>) -> Vec<Stretch> {
        let last_key = links.iter().rposition(|link| self.may_be_key(link));
        let last_cut = last_key.min(Some(last_cut(&links)));

        let mut stretches = Vec::new();
        let mut open = Stretch::default();
        for (place, link) in links.into_iter().enumerate() {
            let is_field = link.method().is_none();
            if is_field && !open.rest.is_empty() && last_cut.is_some_and(|last| last >= place) {
                stretches.push(std::mem::take(&mut open));
            }
            match is_field && open.rest.is_empty() {
                true => open.fields.push(link),
                false => open.rest.push(link),
            }
        }
        stretches.push(open);
        stretches
    }

    fn stretch(
        &self,
        root: Expr,
        Stretch { mut fields, mut rest }: Stretch,
        absence: Absence,
        checks: &mut Vec<Expr>,
    ) -> Expr {
        let has_keys = fields.iter().any(|link| self.may_be_key(link));

        // A method may change what a variable holds, and `?.` may skip it. Then Rhai must
        // follow the fields itself.
        let is_variable = is_place(&root) || matches!(root, Expr::Variable(..));
        let is_in_place = !rest.is_empty() && (is_variable || fields.iter().any(Link::is_optional));
        if has_keys && is_in_place {
            let look = self.look_at(&root, &fields, absence);
            checks.extend(look.map(|look| look.into_check(root.start_position())));
        }
        let list = self.searched_list(&root, &fields, &rest);

        self.arguments(&mut fields);
        self.arguments(&mut rest);
        if let (Some(list), Some(contains)) = (list, rest.first_mut()) {
            let at = contains.operand.position();
            self.search(list, &mut contains.args()[0], at);
        }

        if has_keys && !is_in_place {
            return tree::chain(self.reading(root, fields, absence), rest);
        }
        fields.append(&mut rest);
        tree::chain(root, fields)
    }

    pub(super) fn arguments(&self, links: &mut [Link]) {
        for link in links {
            let is_index = link.is_index;
            for arg in link.args() {
                if is_index { self.whole_number(arg) } else { self.expr(arg) }
            }
        }
    }
}

/// The last link before which a chain can be cut: `?.` on an empty value skips all that follows.
fn last_cut(links: &[Link]) -> usize {
    links.iter().position(Link::is_optional).unwrap_or(links.len())
}
