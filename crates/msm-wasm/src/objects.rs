//! What the instance keeps between commands, under ids that the caller picks.

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

use crate::failure::Failure;
use wasm_bindgen::prelude::*;

thread_local! {
    /// Sorted by id.
    static OBJECTS: RefCell<Vec<(u32, Rc<dyn Any>)>> = RefCell::default();
}

fn gone() -> Failure {
    Failure::new("DISPOSED", "these bases, or this vector, have been freed")
}

fn position(objects: &[(u32, Rc<dyn Any>)], id: u32) -> Result<usize, usize> {
    objects.binary_search_by_key(&id, |&(id, _)| id)
}

fn find(id: u32) -> Option<Rc<dyn Any>> {
    OBJECTS.with_borrow(|objects| Some(objects[position(objects, id).ok()?].1.clone()))
}

fn put(id: u32, object: Rc<dyn Any>) {
    OBJECTS.with_borrow_mut(|objects| match position(objects, id) {
        Ok(index) => objects[index].1 = object,
        Err(index) => objects.insert(index, (id, object)),
    });
}

/// Frees whatever has this id, and wipes its secrets.
#[wasm_bindgen]
pub fn free(id: u32) {
    OBJECTS.with_borrow_mut(|objects| position(objects, id).map(|index| objects.remove(index))).ok();
}

pub fn insert<T: Any>(id: u32, object: T) {
    put(id, Rc::new(object));
}

pub fn is<T: Any>(id: u32) -> bool {
    find(id).is_some_and(|object| object.is::<T>())
}

pub fn get<T: Any>(id: u32) -> Result<Rc<T>, Failure> {
    find(id).and_then(|object| object.downcast().ok()).ok_or_else(gone)
}

/// To change an object, take it and insert it again. A command that is cancelled in between frees it.
pub fn take<T: Any>(id: u32) -> Result<T, Failure> {
    let object = get(id)?;
    free(id);
    Rc::into_inner(object).ok_or_else(gone)
}
