//! The persistent vector.

use std::cell::OnceCell;
use std::rc::Rc;

use super::{Value, drop_nested};

/// Up to this length, copying is cheaper than sharing structure.
const WORTH_SHARING: usize = 48;

type Tree = imbl::GenericVector<Value, imbl::shared_ptr::RcK>;

/// A plain array for as long as it has one holder; a tree once versions of it live side by side.
pub struct Vector(Layout);

enum Layout {
    /// The tree is a copy, built when the first changed version is derived from a shared array.
    Array(Vec<Value>, OnceCell<Box<Tree>>),
    Tree(Box<Tree>),
}

impl From<Vec<Value>> for Vector {
    fn from(items: Vec<Value>) -> Self {
        Self(Layout::Array(items, OnceCell::new()))
    }
}

impl Clone for Vector {
    fn clone(&self) -> Self {
        match &self.0 {
            Layout::Array(items, _) if items.len() <= WORTH_SHARING => {
                let mut copy = Vec::with_capacity(items.len() + 1);
                copy.extend_from_slice(items);
                copy.into()
            }
            Layout::Array(items, tree) => Self(Layout::Tree(
                tree.get_or_init(|| Box::new(items.iter().cloned().collect())).clone(),
            )),
            Layout::Tree(tree) => Self(Layout::Tree(tree.clone())),
        }
    }
}

impl Vector {
    #[inline]
    pub fn len(&self) -> usize {
        match &self.0 {
            Layout::Array(items, _) => items.len(),
            Layout::Tree(tree) => tree.len(),
        }
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<&Value> {
        match &self.0 {
            Layout::Array(items, _) => items.get(index),
            Layout::Tree(tree) => tree.get(index),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Value> {
        (0..self.len()).filter_map(|index| self.get(index))
    }

    #[inline]
    fn changeable(self: &mut Rc<Self>) -> &mut Layout {
        let layout = &mut Rc::make_mut(self).0;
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

    /// The items from `start` up to `end`, which must lie within the vector.
    pub fn slice(&self, start: usize, end: usize) -> Vector {
        if end - start > WORTH_SHARING
            && let Layout::Tree(tree) = &mut self.clone().0
        {
            return Self(Layout::Tree(Box::new(tree.slice(start..end))));
        }
        (start..end).filter_map(|index| self.get(index).cloned()).collect::<Vec<_>>().into()
    }
}

impl Drop for Vector {
    fn drop(&mut self) {
        drop_nested(std::mem::replace(&mut self.0, Layout::Array(Vec::new(), OnceCell::new())));
    }
}
