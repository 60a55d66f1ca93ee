//! Which format some bytes may really be in, for the hint of an error.

use super::{Decoder, Format, Formats, formats_of};
use crate::curve::weierstrass::lanes_in_subgroup;
use crate::curve::{Group, LanesOf};
use crate::field::Element;

const RECORDS_TRIED: usize = 16;

/// The other formats in which `head`, the start of a source, holds points of the group. None, if it does
/// so in the format `given`: then the fault lies further on.
///
/// Formats that read the same points are one entry, with spaces between their names. So a second entry
/// means that the bytes cannot tell which points were meant.
pub fn suggest_formats<G: Group<Curve: Formats>>(head: &[u8], given: &str) -> Vec<String> {
    let mut readings: Vec<(&Format, String)> = Vec::new();
    for format in formats_of::<G>() {
        let after_count = format.count_prefix.and_then(|prefix| head.get(prefix.size()..));
        if !std::iter::once(head).chain(after_count).any(|bytes| holds_points::<G>(format, bytes)) {
            continue;
        }
        if format.name == given {
            return Vec::new();
        }
        match readings.iter_mut().find(|(other, _)| read_alike(format, other)) {
            _ if format.name == Format::BIGINT.name => {}
            Some((_, names)) => names.extend([" ", format.name]),
            None => readings.push((format, format.name.into())),
        }
    }
    readings.into_iter().map(|(_, names)| names).collect()
}

/// Of two formats in which the same bytes decode. The curve's equation pins a point that has both
/// coordinates, but nothing checks the sign of a compressed one.
fn read_alike(a: &Format, b: &Format) -> bool {
    let sign_rule =
        |format: &Format| format.compressed.then_some((format.order, format.flags.sign, format.flags.signs));
    sign_rule(a) == sign_rule(b)
}

fn holds_points<G: Group>(format: &Format, bytes: &[u8]) -> bool {
    // An infinity flag that may stand beside anything is no evidence.
    let strict = Format { infinity_has_coordinates: false, ..*format };
    let size = format.size::<G::Field>();
    let count = RECORDS_TRIED.min(bytes.len() / size);
    let (points, bad) =
        Decoder::<G>::new(&strict, true).decode(0..count, |index| &bytes[index * size..][..size]);
    let in_subgroup = |points| !G::HAS_COFACTOR || lanes_in_subgroup::<G>(points) == LanesOf::<G>::ALL_LANES;
    // A short source is all here, so it must also end where a record does.
    let is_whole = count == RECORDS_TRIED || count > 0 && bytes.len().is_multiple_of(size);
    is_whole && bad.is_none() && points.iter().take(1).all(in_subgroup)
}
