//! The persistent vector.

use std::cell::OnceCell;
use std::rc::Rc;

use super::{Map, Meta, Value, drop_nested};

/// Up to this length, copying is cheaper than sharing structure.
const WORTH_SHARING: usize = 48;

type Tree = imbl::GenericVector<Value, imbl::shared_ptr::RcK>;

/// A plain array for as long as it has one holder; a tree once versions of it live side by side.
pub struct Vector {
    layout: Layout,
    mark: Mark,
}

#[derive(Clone, Default)]
enum Mark {
    #[default]
    None,
    /// It is a map's entry, until it is changed.
    Entry,
    Meta(Rc<Map>),
}

enum Layout {
    /// The tree is a copy, built when the first changed version is derived from a shared array.
    Array(Vec<Value>, OnceCell<Box<Tree>>),
    Tree(Box<Tree>),
}

impl From<Vec<Value>> for Vector {
    fn from(items: Vec<Value>) -> Self {
        Self { layout: Layout::Array(items, OnceCell::new()), mark: Mark::None }
    }
}

impl Clone for Vector {
    fn clone(&self) -> Self {
        let layout = match &self.layout {
            Layout::Array(items, _) if items.len() <= WORTH_SHARING => {
                let mut copy = Vec::with_capacity(items.len() + 1);
                copy.extend_from_slice(items);
                Layout::Array(copy, OnceCell::new())
            }
            Layout::Array(items, tree) => {
                Layout::Tree(tree.get_or_init(|| Box::new(items.iter().cloned().collect())).clone())
            }
            Layout::Tree(tree) => Layout::Tree(tree.clone()),
        };
        Self { layout, mark: self.mark.clone() }
    }
}

impl Vector {
    pub fn entry(key: Value, value: Value) -> Self {
        Self { layout: Layout::Array(vec![key, value], OnceCell::new()), mark: Mark::Entry }
    }

    pub fn is_entry(&self) -> bool {
        matches!(self.mark, Mark::Entry)
    }

    pub fn meta(&self) -> Meta {
        if let Mark::Meta(meta) = &self.mark { Some(Rc::clone(meta)) } else { None }
    }

    pub fn set_meta(&mut self, meta: Meta) {
        self.mark = meta.map_or(Mark::None, Mark::Meta);
    }

    #[inline]
    pub fn len(&self) -> usize {
        match &self.layout {
            Layout::Array(items, _) => items.len(),
            Layout::Tree(tree) => tree.len(),
        }
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<&Value> {
        match &self.layout {
            Layout::Array(items, _) => items.get(index),
            Layout::Tree(tree) => tree.get(index),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Value> {
        (0..self.len()).filter_map(|index| self.get(index))
    }

    #[inline]
    fn changeable(self: &mut Rc<Self>) -> &mut Layout {
        let Self { layout, mark } = Rc::make_mut(self);
        if let Mark::Entry = mark {
            *mark = Mark::None;
        }
        if let Layout::Array(_, tree) = layout
            && let Some(tree) = tree.take()
        {
            *layout = Layout::Tree(tree);
        }
        layout
    }

    pub fn get_mut(self: &mut Rc<Self>, index: usize) -> Option<&mut Value> {
        match self.changeable() {
            Layout::Array(items, _) => items.get_mut(index),
            Layout::Tree(tree) => tree.get_mut(index),
        }
    }

    pub fn push(self: &mut Rc<Self>, item: Value) {
        match self.changeable() {
            Layout::Array(items, _) => items.push(item),
            Layout::Tree(tree) => tree.push_back(item),
        }
    }

    pub fn pop(self: &mut Rc<Self>) -> Option<Value> {
        match self.changeable() {
            Layout::Array(items, _) => items.pop(),
            Layout::Tree(tree) => tree.pop_back(),
        }
    }

    /// Drops the first item, as a queue does.
    pub fn pop_front(self: &mut Rc<Self>) {
        let layout = self.changeable();
        match layout {
            Layout::Array(items, _) if items.len() > WORTH_SHARING => {
                *layout = Layout::Tree(Box::new(items.drain(..).skip(1).collect()));
            }
            Layout::Array(items, _) => drop(items.drain(..items.len().min(1))),
            Layout::Tree(tree) => drop(tree.pop_front()),
        }
    }

    /// The items from `start` up to `end`, which must lie within the vector.
    pub fn slice(&self, start: usize, end: usize) -> Vector {
        if end - start > WORTH_SHARING
            && let Layout::Tree(tree) = &mut self.clone().layout
        {
            let layout = Layout::Tree(Box::new(tree.slice(start..end)));
            return Self { layout, mark: Mark::None };
        }
        (start..end).filter_map(|index| self.get(index).cloned()).collect::<Vec<_>>().into()
    }
}

impl Drop for Vector {
    fn drop(&mut self) {
        let empty = Layout::Array(Vec::new(), OnceCell::new());
        drop_nested(std::mem::replace(&mut self.layout, empty));
    }
}
