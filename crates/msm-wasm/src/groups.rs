//! Chooses between the curve's groups at run time, and keeps each group's bases by id.

use std::cell::RefCell;
use std::rc::Rc;

use msm_core::bases::{Bases, Loader};
use msm_core::codec::{Format, formats_of};
use msm_core::curve::{Curve, Group};

use crate::Spec;
use crate::values::{Failure, unknown};

pub type G1 = <Spec as Curve>::G1;
pub type G2 = <Spec as Curve>::G2;

/// Evaluates `$body` with the type `$g` standing for group 0 or 1.
macro_rules! with_group {
    ($group:expr, $g:ident => $body:expr) => {
        if $group == 0 {
            type $g = $crate::groups::G1;
            $body
        } else {
            type $g = $crate::groups::G2;
            $body
        }
    };
}
pub(crate) use with_group;

struct Entry {
    id: u32,
    group: u8,
    /// A `Loader<G>` until it is finished, and an `Rc<Bases<G>>` from then on.
    content: Box<dyn std::any::Any>,
}

thread_local! {
    static ENTRIES: RefCell<Vec<Entry>> = RefCell::default();
}

fn gone() -> Failure {
    Failure::new("DISPOSED", "these bases have been freed")
}

fn take(id: u32) -> Option<Entry> {
    ENTRIES.with_borrow_mut(|entries| {
        Some(entries.swap_remove(entries.iter().position(|entry| entry.id == id)?))
    })
}

fn with_entry<T>(id: u32, read: impl FnOnce(&Entry) -> Option<T>) -> Result<T, Failure> {
    ENTRIES.with_borrow(|entries| entries.iter().find(|entry| entry.id == id).and_then(read)).ok_or_else(gone)
}

fn insert(id: u32, group: u8, content: Box<dyn std::any::Any>) {
    remove(id);
    ENTRIES.with_borrow_mut(|entries| entries.push(Entry { id, group, content }));
}

pub fn remove(id: u32) {
    take(id);
}

pub fn group_of(id: u32) -> Result<u8, Failure> {
    with_entry(id, |entry| Some(entry.group))
}

pub fn insert_loader<G: Group>(id: u32, group: u8, loader: Loader<G>) {
    insert(id, group, Box::new(loader));
}

/// A job owns the loader while it runs, so that cancelling the job frees it.
pub fn take_loader<G: Group>(id: u32) -> Result<Loader<G>, Failure> {
    take(id).and_then(|entry| entry.content.downcast().ok()).map(|loader| *loader).ok_or_else(gone)
}

pub fn insert_bases<G: Group>(id: u32, group: u8, bases: Bases<G>) {
    insert(id, group, Box::new(Rc::new(bases)));
}

pub fn bases<G: Group>(id: u32) -> Result<Rc<Bases<G>>, Failure> {
    with_entry(id, |entry| entry.content.downcast_ref().cloned())
}

pub fn format<G: Group<Curve = Spec>>(name: &str) -> Result<&'static Format, Failure> {
    formats_of::<G>().chain([&Format::TABLE]).find(|format| format.name == name).ok_or_else(|| unknown(name))
}
