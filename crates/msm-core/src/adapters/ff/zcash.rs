//! Points in Zcash's uncompressed encoding. Only the identity has a flag, and each coordinate is the seam's
//! backwards: big-endian, with c1 before c0.

use super::Encoded;

pub fn write<P: Encoded>(point: &P, bytes: &mut [u8]) {
    reverse_coordinates(point.to_uncompressed().as_ref(), bytes);
}

pub fn read<P: Encoded>(bytes: &[u8]) -> Option<P> {
    let mut encoding = P::Uncompressed::default();
    reverse_coordinates(bytes, encoding.as_mut());
    P::from_uncompressed_unchecked(&encoding).into()
}

fn reverse_coordinates(source: &[u8], target: &mut [u8]) {
    target.copy_from_slice(source);
    target.chunks_mut(source.len() / 2).for_each(<[u8]>::reverse);
}
