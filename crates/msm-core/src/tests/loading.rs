//! Bases on their way in and out, across the boundaries of segments.

use ark_ec::CurveGroup;
use ark_ff::Field;

use super::conversions::point_from_arkworks;
use super::msm::distinct_points;
use super::{load, random, runtime, test};
use crate::Error;
use crate::bases::{Loader, Validation, costs};
use crate::buckets::Operand;
use crate::codec::Format;
use crate::curve::Affine;
use crate::curves::bn254::G1;
use crate::plan::{Method, TableShape};
use crate::runtime::Memory;

#[test]
fn a_table_is_exported_as_its_rows_and_loads_in_any_pieces() {
    let mut points = distinct_points::<ark_bn254::g1::Config>(2100, &mut random());
    points[1030] = Default::default();
    let ours: Vec<_> = points.iter().map(point_from_arkworks).collect();
    let (runtime, shape) = (runtime(2), TableShape::new(Method::Bgmw, 100, 254).unwrap());
    let table = runtime
        .block_on(load::<G1>(&ours, Validation::None, None).unwrap().precompute(&runtime, shape))
        .unwrap();
    let file = runtime.block_on(table.export(&runtime, 0..2100, &Format::TABLE, true)).unwrap();

    let record_size = 3 * 64;
    for index in [0, 1023, 1024, 1030, 2099] {
        let row = |row: u64| (points[index] * ark_bn254::Fr::from(2).pow([100 * row])).into_affine();
        let rows = [0, 1, 2].map(|index| Format::TABLE.encode_one::<G1>(&point_from_arkworks(&row(index))));
        assert_eq!(file[index * record_size..][..record_size], rows.concat());
        assert_eq!(table.is_infinite(index), ours[index] == Affine::INFINITY);
    }

    for (expected, piece) in [(0, 700), (2100, 1025), (1500, 2100)] {
        let copy = runtime.block_on(async {
            let mut loader = Loader::<G1>::new(&runtime.memory, shape, expected)?;
            for records in file.chunks(piece * record_size) {
                loader.append(&runtime, records, &Format::TABLE, Validation::Curve).await?;
            }
            let loaded = loader.finish(&runtime, Validation::Curve, None).await?;
            loaded.export(&runtime, 0..loaded.len(), &Format::TABLE, true).await
        });
        assert!(copy.unwrap()[..] == file[..], "{expected} expected, in pieces of {piece}");
    }
}

#[test]
fn bases_that_cannot_fit_are_refused_with_their_size() {
    let (count, shape) = (1 << 30, TableShape::new(Method::Bgmw, 100, 254).unwrap());
    let Some(Error::OutOfMemory { needed, .. }) =
        Loader::<G1>::new(&Memory::new(1 << 32, 0, 1), shape, count).err()
    else {
        panic!("they were accepted")
    };
    // Rounding down drops what other tests hold.
    assert_eq!(needed / count as u64, 3 * 2 * costs::<G1>().element_bytes as u64);
}

#[test]
fn more_points_than_an_operand_can_name_are_refused() {
    let runtime = runtime(1);
    let mut loader = Loader::<G1>::new(&runtime.memory, TableShape::NONE, 0).unwrap();
    let outcome =
        runtime.block_on(loader.append_with(&runtime, Operand::MOST_POINTS + 1, |_, _| panic!("it began")));
    assert!(matches!(outcome, Err(Error::OutOfMemory { .. })));
}
