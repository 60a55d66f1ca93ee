//! Tests against arkworks and plain integers. On wasm32 they run the real vector kernels.

/// Calls a generic function for the arkworks configuration of each group. Every group takes some twenty seconds
/// to compile, so without `MSM_FULL` there is one of each kind: with an Edwards form, over Fp2, and with no cofactor.
/// A test that needs just one group takes it from those three.
macro_rules! on_every_group {
    ($check:ident) => {
        $check::<ark_bls12_377::g1::Config>();
        $check::<ark_bn254::g2::Config>();
        $check::<ark_bn254::g1::Config>();
        if const { option_env!("MSM_FULL").is_some() } {
            $check::<ark_bls12_377::g2::Config>();
            $check::<ark_bls12_381::g1::Config>();
            $check::<ark_bls12_381::g2::Config>();
            $check::<ark_grumpkin::GrumpkinConfig>();
            $check::<ark_pallas::PallasConfig>();
            $check::<ark_vesta::VestaConfig>();
        }
    };
}

mod buckets;
mod codec;
mod conversions;
mod curve;
mod field;
mod groth16;
#[cfg(all(target_arch = "wasm32", feature = "simd", feature = "fma"))]
mod kernels;
mod loading;
mod msm;
mod ntt;
mod pairing;
mod planner;
mod pointwise;
mod proof;
mod recoding;
mod tiny_curve;
mod validation;

// The attribute that declares a test to this target's runner.
#[cfg(not(target_arch = "wasm32"))]
use std::prelude::v1::test;

use ark_std::rand::{SeedableRng, rngs::StdRng};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use crate::Error;
use crate::bases::{Bases, Loader, Validation};
use crate::curve::{Affine, Group, ScalarOf};
use crate::field::lane_groups;
use crate::msm::Msm;
use crate::plan::{Accumulator, Plan, TableShape, Tuning};
use crate::runtime::{Memory, Runtime};
use crate::scalars::{RawScalars, ScalarFormat};

/// Seeded, so that a failure repeats. `MSM_FUZZ_SEED` picks other cases on native targets.
fn random() -> StdRng {
    StdRng::seed_from_u64(setting("MSM_FUZZ_SEED").unwrap_or(0))
}

/// How many cases a randomised test tries: `MSM_FUZZ_SCALE` times its usual number.
fn cases(usual: usize) -> usize {
    usual * setting("MSM_FUZZ_SCALE").unwrap_or(1) as usize
}

fn setting(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|value| value.parse().unwrap())
}

fn runtime(threads: usize) -> Runtime {
    // Wasm tests have no threads, so there the workers take turns.
    Runtime::new(threads, Memory::UNLIMITED, || 0.0)
}

fn load<G: Group>(
    points: &[Affine<G::Field>],
    validation: Validation,
    accumulator: Option<Accumulator>,
) -> Result<Bases<G>, Error> {
    let runtime = runtime(2);
    let lanes = |indices: [usize; _]| Affine::from_points(&indices.map(|index| points[index]));
    runtime.block_on(async {
        let mut loader = Loader::new(&runtime.memory, TableShape::NONE, 0)?;
        loader
            .append_with(&runtime, points.len(), |_, indices| {
                (lane_groups(indices).map(lanes).collect(), None)
            })
            .await?;
        loader.finish(&runtime, validation, accumulator).await
    })
}

/// `scalars` are little-endian.
fn msm<G: Group>(
    runtime: &Runtime,
    bases: &Bases<G>,
    scalars: &[u8],
    offset: usize,
    tuning: Tuning,
) -> Result<(Affine<G::Field>, Plan), Error> {
    let mut raw = RawScalars::zeroed(&runtime.memory, scalars.len() / 32)?;
    raw.bytes_mut().copy_from_slice(scalars);
    runtime.block_on(async {
        let scalars = raw.decode::<ScalarOf<G>>(runtime, ScalarFormat::LittleEndian, false).await?;
        Msm::new(bases, &scalars, offset, tuning)?.run(runtime).await
    })
}
