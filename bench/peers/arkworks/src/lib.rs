//! arkworks' MSM from bytes to bytes, on one thread, with the bases decoded beforehand.

#[cfg(target_arch = "wasm32")]
mod wasm;

use ark_ec::short_weierstrass::{Affine, Projective, SWCurveConfig};
use ark_ec::{CurveGroup, VariableBaseMSM};
use ark_serialize::{CanonicalDeserialize, CanonicalSerialize};

/// Takes 32-byte little-endian scalars, one for each base, and returns the uncompressed sum.
pub type Msm = Box<dyn Fn(&[u8]) -> Vec<u8>>;

/// Decodes uncompressed points of a group named like `bn254/g2`. They are trusted, not checked.
pub fn load(group: &str, points: &[u8]) -> Msm {
    match group {
        "bls12-377/g1" => load_on::<ark_bls12_377::g1::Config>(points),
        "bls12-377/g1/scale" => scale_on::<ark_bls12_377::g1::Config>(points),
        "bls12-377/g2" => load_on::<ark_bls12_377::g2::Config>(points),
        "bls12-381/g1" => load_on::<ark_bls12_381::g1::Config>(points),
        "bls12-381/g2" => load_on::<ark_bls12_381::g2::Config>(points),
        "bn254/g1" => load_on::<ark_bn254::g1::Config>(points),
        "bn254/g2" => load_on::<ark_bn254::g2::Config>(points),
        "grumpkin/g1" => load_on::<ark_grumpkin::GrumpkinConfig>(points),
        "pallas/g1" => load_on::<ark_pallas::PallasConfig>(points),
        "vesta/g1" => load_on::<ark_vesta::VestaConfig>(points),
        _ => panic!("unknown group {group}"),
    }
}

fn load_on<C: SWCurveConfig>(points: &[u8]) -> Msm {
    let bases: Vec<Affine<C>> = decode_all(points);
    Box::new(move |scalars| {
        // As plain integers, which spares arkworks a trip to Montgomery form and back.
        let scalars = decode_all(scalars);
        assert_eq!(scalars.len(), bases.len(), "one scalar for each base");
        let sum = Projective::<C>::msm_bigint(&bases, &scalars).into_affine();
        let mut bytes = Vec::new();
        sum.serialize_uncompressed(&mut bytes).expect("writing to a vector");
        bytes
    })
}

/// Returns each point's multiple instead of the sum. It is the projective product that uses GLV.
fn scale_on<C: SWCurveConfig>(points: &[u8]) -> Msm {
    let bases: Vec<Affine<C>> = decode_all(points);
    Box::new(move |scalars| {
        let pairs = bases.iter().zip(decode_all::<C::ScalarField>(scalars));
        let multiples: Vec<_> = pairs.map(|(&base, scalar)| Projective::from(base) * scalar).collect();
        let mut bytes = Vec::new();
        for point in Projective::normalize_batch(&multiples) {
            point.serialize_uncompressed(&mut bytes).expect("writing to a vector");
        }
        bytes
    })
}

fn decode_all<T: CanonicalDeserialize>(mut bytes: &[u8]) -> Vec<T> {
    let mut items = Vec::new();
    while !bytes.is_empty() {
        items.push(T::deserialize_uncompressed_unchecked(&mut bytes).expect("a whole, valid record"));
    }
    items
}
