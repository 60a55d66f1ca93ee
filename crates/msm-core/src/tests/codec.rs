//! The codec against arkworks' bytes, and fuzzed in every format. The other libraries' bytes are
//! compared in the package's own tests.

use ark_ec::short_weierstrass::Affine as ArkAffine;
use ark_serialize::{CanonicalSerialize, Compress};
use ark_std::rand::{Rng, seq::SliceRandom};

use super::conversions::{Supported, point_from_arkworks, point_to_arkworks};
use super::msm::distinct_points;
use super::validation::torsion;
use super::{cases, random, runtime, test};
use crate::bases::{Loader, Validation};
use crate::codec::{Decoder, Format, formats_of, suggest_formats};
use crate::curve::{Affine, Group};
use crate::field::Fp2;
use crate::plan::TableShape;
use crate::{Error, Fault};

fn format<G: Group<Curve: crate::codec::Formats>>(name: &str) -> &'static Format {
    formats_of::<G>().find(|format| format.name == name).unwrap()
}

fn decode_one<G: Group>(decoder: &Decoder<G>, record: &[u8]) -> Result<Affine<G::Field>, Fault> {
    let (points, bad) = decoder.decode(0..1, |_| record);
    bad.map_or(Ok(points[0].to_points()[0]), |(_, fault)| Err(fault))
}

fn sample<P: Supported>() -> Vec<ArkAffine<P>> {
    distinct_points::<P>(5, &mut random())
        .into_iter()
        .flat_map(|point| [point, -point])
        .chain([ArkAffine::identity()])
        .collect()
}

fn encode_all<P: Supported>(format: &Format, points: &[ArkAffine<P>]) -> Vec<u8> {
    points.iter().flat_map(|point| format.encode_one::<P::Group>(&point_from_arkworks(point))).collect()
}

/// Loads `bytes` in two uneven parts, and exports them again.
fn reload<G: Group>(format: &Format, bytes: &[u8]) -> Result<Vec<u8>, Error> {
    let (runtime, size, validation) = (runtime(2), format.size::<G::Field>(), Validation::Subgroup([1; 32]));
    runtime.block_on(async {
        let mut loader = Loader::<G>::new(&runtime.memory, TableShape::NONE, 0)?;
        loader.append(&runtime, &bytes[..3 * size], format, validation).await?;
        loader.append(&runtime, &bytes[3 * size..], format, validation).await?;
        let bases = loader.finish(&runtime, validation, None).await?;
        Ok(bases.export(&runtime, 0..bases.len(), format, false).await?.to_vec())
    })
}

#[test]
fn arkworks_formats_are_arkworks_bytes() {
    fn check<P: Supported>() {
        for (name, compress) in [("arkworks", Compress::No), ("arkworks-compressed", Compress::Yes)] {
            let mut theirs = Vec::new();
            sample::<P>().iter().for_each(|point| point.serialize_with_mode(&mut theirs, compress).unwrap());
            assert_eq!(encode_all(format::<P::Group>(name), &sample::<P>()), theirs);
            assert_eq!(reload::<P::Group>(format::<P::Group>(name), &theirs), Ok(theirs));
        }
    }
    on_every_group!(check);
}

#[test]
fn damaged_records_are_refused_or_mean_what_they_say() {
    fn check<P: Supported>() {
        let (mut random, points) = (random(), sample::<P>());
        for format in formats_of::<P::Group>().chain([&Format::PACKED]) {
            let points = &points[..points.len() - usize::from(format.name == "packed")];
            let decoder = Decoder::<P::Group>::new(format, true);
            for case in 0..cases(40) {
                let original = points[case % points.len()];
                let mut record = encode_all(format, &[original]);
                assert_eq!(decode_one(&decoder, &record), Ok(point_from_arkworks(&original)));

                let place =
                    *[0, record.len() - 1, random.gen_range(0..record.len())].choose(&mut random).unwrap();
                match random.gen_range(0..8) {
                    0 => random.fill(&mut record[..]),
                    1 => record[place..].fill(0xff),
                    2 => record[..=place].fill(0),
                    _ => record[place] ^= 1 << random.gen_range(0..8),
                }
                let Ok(point) = decode_one(&decoder, &record) else { continue };
                assert!(point_to_arkworks::<P>(&point).is_on_curve());
                // Only these formats take bytes that their libraries would not write.
                let is_lenient =
                    format.name == "arkworks" || format.name == "gnark" && point == Affine::INFINITY;
                assert!(
                    is_lenient || format.encode_one::<P::Group>(&point) == record,
                    "{}: {record:?}",
                    format.name
                );
            }
        }
    }
    on_every_group!(check);
}

#[test]
fn a_packed_point_is_the_x_of_snarkjs_with_the_parity_of_its_y() {
    fn check<P: Supported>() {
        let (points, mut packed) = (sample::<P>(), Vec::new());
        let (infinity, points) = points.split_last().unwrap();
        for point in points {
            let record = encode_all(&Format::SNARKJS, &[*point]);
            let (x, y) = record.split_at(record.len() / 2);
            packed.extend(x);
            *packed.last_mut().unwrap() |= y[0] << 7;
        }
        assert_eq!(encode_all(&Format::PACKED, points), packed);
        assert_eq!(reload::<P::Group>(&Format::PACKED, &packed), Ok(packed));
        let decoder = Decoder::<P::Group>::new(&Format::PACKED, false);
        let record = encode_all(&Format::PACKED, &[*infinity]);
        assert!(matches!(decode_one(&decoder, &record), Err(Fault::Encoding(_))));
        assert_ne!(decode_one(&decoder, &vec![0; record.len()]), Ok(Affine::INFINITY));
    }
    on_every_group!(check);
}

#[test]
fn packed_bytes_never_change() {
    use crate::curves::bn254::{Base, G1, G2};
    let hex = |record: Vec<u8>| String::from_iter(record.iter().map(|byte| format!("{byte:02x}")));
    let packed = |point| hex(Format::PACKED.encode_one::<G1>(&point));
    assert_eq!(packed(G1::GENERATOR), "9d0d8fc58d435dd33d0bc7f528eb780a2c4679786fa36e662fdf079ac1770a0e");
    assert_eq!(
        packed(G1::GENERATOR.negated()),
        "9d0d8fc58d435dd33d0bc7f528eb780a2c4679786fa36e662fdf079ac1770a8e"
    );

    // The Montgomery form of 1 is odd, and that of 2 even.
    let [zero, one, two] = ["0x0", "0x1", "0x2"].map(Base::from_hex);
    let flag =
        |c0, c1| Format::PACKED.encode_one::<G2>(&Affine { y: Fp2 { c0, c1 }, ..G2::GENERATOR })[63] >> 7;
    assert_eq!([flag(one, two), flag(two, one), flag(zero, one), flag(zero, two)], [1, 0, 1, 0]);
}

#[test]
fn the_first_fault_wins_whatever_its_kind() {
    type G = crate::curves::bls12_377::G1;
    let mut random = random();
    let (mut points, format) =
        (distinct_points::<ark_bls12_377::g1::Config>(2100, &mut random), format::<G>("arkworks"));
    let damaged = |points: &[_], malformed: usize, off_curve: usize| {
        let mut bytes = encode_all(format, points);
        bytes[96 * malformed + 95] |= 0xc0;
        bytes[96 * off_curve] ^= 1;
        reload::<G>(format, &bytes).unwrap_err()
    };
    assert_eq!(damaged(&points, 2050, 1030), Error::BadPoint { index: 1030, fault: Fault::NotOnCurve });
    assert_eq!(damaged(&points, 5, 4), Error::BadPoint { index: 4, fault: Fault::NotOnCurve });
    assert!(matches!(damaged(&points, 4, 5), Error::BadPoint { index: 4, fault: Fault::Encoding(_) }));
    points[1] = torsion(&mut random);
    assert_eq!(damaged(&points, 2050, 1030), Error::BadPoint { index: 1, fault: Fault::NotInSubgroup });
}

#[test]
fn the_edwards_point_of_order_two_is_not_taken_for_the_identity() {
    let mut bytes = encode_all(&Format::EDWARDS, &sample::<ark_bls12_377::g1::Config>());
    (ark_bls12_377::Fq::from(0), ark_bls12_377::Fq::from(-1)).serialize_uncompressed(&mut bytes).unwrap();
    let error = Error::BadPoint { index: 11, fault: Fault::NotInSubgroup };
    assert_eq!(reload::<crate::curves::bls12_377::G1>(&Format::EDWARDS, &bytes), Err(error));
}

#[test]
fn an_x_without_a_y_is_refused_in_any_lane() {
    type P = ark_bn254::g1::Config;
    type G = crate::curves::bn254::G1;
    let format = format::<G>("arkworks-compressed");
    let x = (0..).find(|&x| ArkAffine::<P>::get_point_from_x_unchecked(x.into(), true).is_none()).unwrap();
    for index in 4..8 {
        let mut bytes = encode_all(format, &sample::<P>());
        bytes[32 * index..][..32].fill(0);
        bytes[32 * index] = x;
        assert_eq!(reload::<G>(format, &bytes), Err(Error::BadPoint { index, fault: Fault::NotOnCurve }));
    }
}

#[test]
fn the_curve_is_checked_only_on_request() {
    type G = crate::curves::bn254::G1;
    let off_curve = Affine { x: G::GENERATOR.y, y: G::GENERATOR.x };
    let record = Format::BIGINT.encode_one::<G>(&off_curve);
    assert_eq!(decode_one(&Decoder::<G>::new(&Format::BIGINT, false), &record), Ok(off_curve));
    assert_eq!(decode_one(&Decoder::<G>::new(&Format::BIGINT, true), &record), Err(Fault::NotOnCurve));
}

#[test]
fn halo2_flags_an_odd_y() {
    type G = crate::curves::bn254::G1;
    let generator = ark_bn254::G1Affine::new(1.into(), 2.into());
    let flags = |point| encode_all(format::<G>("halo2"), &[point])[31];
    assert_eq!([flags(generator), flags(-generator)], [0, 0x80]);
}

#[test]
fn a_format_is_not_suggested_on_weak_evidence() {
    type P = ark_bls12_377::g1::Config;
    type G = crate::curves::bls12_377::G1;
    let suggested = |points: &[ArkAffine<P>], tail: &[u8]| {
        suggest_formats::<G>(&[&encode_all(format::<G>("gnark"), points), tail].concat(), "arkworks")
    };
    let mut points = distinct_points::<P>(20, &mut random());
    assert_eq!(suggested(&points, &[0]), ["gnark"], "the head of a long source may end anywhere");
    assert!(suggested(&points[..2], &[0]).is_empty(), "a short source must end with a record");
    assert!(suggested(&points[..2], &[0xff; 96]).is_empty(), "every record counts");
    points[0] = torsion(&mut random());
    assert!(suggested(&points, &[]).is_empty(), "half of all x are on the curve");
}

#[test]
fn a_mistaken_format_is_named() {
    type G = crate::curves::bls12_377::G1;
    for count in [2, 20] {
        let points = distinct_points::<ark_bls12_377::g1::Config>(count, &mut random());
        let bytes = encode_all(format::<G>("gnark"), &points);
        assert_eq!(suggest_formats::<G>(&bytes, "arkworks"), ["gnark"]);
        assert_eq!(suggest_formats::<G>(&[&[0, 0, 0, count as u8], &bytes[..]].concat(), "evm"), ["gnark"]);
        assert!(suggest_formats::<G>(&bytes, "gnark").is_empty());
    }
    assert!(suggest_formats::<G>(&[], "arkworks").is_empty());
}
