//! Writes the new module.

use crate::binary::{Reader, Writer};
use crate::code::Function;
use crate::module::{CODE, CUSTOM, DATA, DATA_COUNT, FUNCTION, HEADER, Module, TYPE, read_sections};

/// The custom section that marks an optimized module. It holds the two ends of [`blank_range`].
const MARK: &[u8] = b"msm-wasm";
const LOCAL_NAMES: u8 = 2;

pub fn write_module(host: &Module, runtime: &Module, functions: &[Function]) -> Option<Vec<u8>> {
    let code_bytes: usize = functions.iter().map(|function| function.code.len() + 32).sum();
    let other_bytes: usize =
        host.sections.iter().filter(|(id, _)| *id != CODE).map(|(_, bytes)| bytes.len()).sum();
    let mut out = Vec::with_capacity(code_bytes + other_bytes + 4096);
    out.bytes(HEADER);
    for &(id, content) in &host.sections {
        out.bytes(&[id]);
        out.sized_with(&mut |out| write_section(id, Reader(content), runtime, functions, out))?;
    }
    out.bytes(&[CUSTOM]);
    out.sized_with(&mut |out| {
        out.sized(MARK);
        blank_range(host).iter().for_each(|end| out.bytes(&end.to_le_bytes()));
        Some(())
    })?;
    Some(out)
}

fn write_section(
    id: u8,
    mut own: Reader,
    runtime: &Module,
    functions: &[Function],
    out: &mut Vec<u8>,
) -> Option<()> {
    match id {
        TYPE | DATA => {
            let mut added = runtime.section(id);
            out.number(own.number()? + added.number()?);
            out.bytes(own.0);
            out.bytes(added.0);
        }
        DATA_COUNT => {
            out.number(own.number()? + runtime.segments.len() as u32);
            out.bytes(own.0);
        }
        FUNCTION => {
            out.number(functions.len() as u32);
            functions.iter().for_each(|function| out.number(function.signature));
        }
        CODE => {
            out.number(functions.len() as u32);
            functions.iter().try_for_each(|function| function.write_body(out))?;
        }
        // The names of variables no longer fit the functions that were replaced, and tools would refuse them.
        CUSTOM if own.0.starts_with(b"\x04name") => {
            out.sized(own.sized()?);
            for (id, names) in read_sections(own)?.into_iter().filter(|&(id, _)| id != LOCAL_NAMES) {
                out.bytes(&[id]);
                out.sized(names);
            }
        }
        _ => out.bytes(own.0),
    }
    Some(())
}

/// The longest range of memory between two segments, in which none lies. The signals will be there, and a runner need
/// not read it to learn that it is empty.
fn blank_range(host: &Module) -> [u32; 2] {
    let gaps = host.segments.windows(2).map(|pair| [pair[0].end, pair[1].start.max(pair[0].end)]);
    let longest = gaps.max_by_key(|[start, end]| end - start);
    let is_blank =
        |&[start, end]: &[u32; 2]| host.segments.iter().all(|data| data.end <= start || data.start >= end);
    longest.filter(is_blank).unwrap_or_default()
}
