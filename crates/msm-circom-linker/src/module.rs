//! A module, taken apart as far as linking needs.

use crate::binary::{Bytes, Reader};
use crate::code::{END, Function, I32_CONST};

pub const HEADER: &[u8] = b"\0asm\x01\0\0\0";

pub const CUSTOM: u8 = 0;
pub const TYPE: u8 = 1;
pub const IMPORT: u8 = 2;
pub const FUNCTION: u8 = 3;
pub const EXPORT: u8 = 7;
pub const START: u8 = 8;
pub const CODE: u8 = 10;
pub const DATA: u8 = 11;
pub const DATA_COUNT: u8 = 12;

pub struct Signature {
    pub parameters: Bytes,
    pub results: Bytes,
}

/// An import or an export.
pub struct Link {
    pub name: Bytes,
    pub is_function: bool,
    pub index: u32,
}

/// Data with a fixed address.
pub struct Segment {
    pub start: u32,
    pub end: u32,
    pub bytes: Bytes,
}

pub struct Module {
    /// Each with its id.
    pub sections: Vec<(u8, Bytes)>,
    pub signatures: Vec<Signature>,
    pub imports: Vec<Link>,
    pub exports: Vec<Link>,
    pub segments: Vec<Segment>,
    /// The functions that it defines, each with the index of its type.
    bodies: Vec<(u32, Bytes)>,
}

pub fn read_sections(mut reader: Reader) -> Option<Vec<(u8, Bytes)>> {
    let mut sections = Vec::new();
    while let Some(id) = reader.byte() {
        sections.push((id, reader.sized()?));
    }
    Some(sections)
}

/// A section that is absent has no items.
fn content_of(sections: &[(u8, Bytes)], wanted: u8) -> Reader {
    Reader(sections.iter().find(|&&(id, _)| id == wanted).map_or(&[0], |&(_, content)| content))
}

fn read_link(reader: &mut Reader) -> Option<Link> {
    Some(Link { name: reader.sized()?, is_function: reader.byte()? == 0, index: reader.number()? })
}

/// Of a function or a memory, which has a flag for its maximum in place of an index.
fn read_import(reader: &mut Reader) -> Option<Link> {
    let link = reader.sized().and(read_link(reader))?;
    if !link.is_function {
        (0..=link.index & 1).try_for_each(|_| reader.number().map(drop))?;
    }
    Some(link)
}

fn read_segment(reader: &mut Reader) -> Option<Segment> {
    let (0, I32_CONST, start, END) = (reader.byte()?, reader.byte()?, reader.address()?, reader.byte()?)
    else {
        return None;
    };
    let bytes = reader.sized()?;
    Some(Segment { start, end: start.checked_add(bytes.len() as u32)?, bytes })
}

impl Module {
    pub fn parse(bytes: Bytes) -> Option<Self> {
        let sections = read_sections(Reader(bytes.strip_prefix(HEADER)?))?;
        let section = |id| content_of(&sections, id);
        let (mut declarations, mut code) = (section(FUNCTION), section(CODE));
        let count = code.number()? as usize;
        let bodies = declarations.list(|reader| Some((reader.number()?, code.sized()?)))?;
        // These two are written anew, which must not mend them.
        if bodies.len() != count || !declarations.0.is_empty() || !code.0.is_empty() {
            return None;
        }
        Some(Self {
            signatures: section(TYPE).list(|reader| {
                reader.byte().filter(|&tag| tag == 0x60)?;
                Some(Signature { parameters: reader.sized()?, results: reader.sized()? })
            })?,
            imports: section(IMPORT).list(read_import)?,
            exports: section(EXPORT).list(read_link)?,
            segments: section(DATA).list(read_segment)?,
            bodies,
            sections,
        })
    }

    pub fn section(&self, id: u8) -> Reader {
        content_of(&self.sections, id)
    }

    pub fn function_count(&self) -> usize {
        self.bodies.len()
    }

    /// `place` does not count imports.
    pub fn function(&self, place: usize) -> Option<Function> {
        let &(signature, body) = self.bodies.get(place)?;
        Function::parse(signature, body)
    }

    pub fn signature_of(&self, function: &Function) -> Option<&Signature> {
        self.signatures.get(function.signature as usize)
    }
}
