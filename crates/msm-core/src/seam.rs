//! MSM and NTT on bytes, for the types of any library.
//!
//! Every number is little-endian, and plain rather than in Montgomery form. A point is x and then y, with c0
//! before c1 in G2, and all zeros for infinity.
//!
//! ```
//! use msm_core::seam::{Bases, Bn254G1};
//!
//! // Twice the generator, which is (1, 2).
//! let bases = Bases::<Bn254G1>::new(2, |_, point| (point[0], point[32]) = (1, 2))?;
//! let (zero, mut one) = ([0; 32], [0; 32]);
//! one[0] = 1;
//! let sum = bases.msm(0, [zero, one])?;
//! assert_eq!((sum[0], sum[32]), (1, 2));
//! # Ok::<(), msm_core::Error>(())
//! ```
//!
//! Points are checked to be on the curve, and trusted to be in the prime-order subgroup. With the `parallel`
//! feature, calls run on the current rayon pool. Nothing here runs in constant time.

use std::array::from_fn;
use std::ops::Range;

use crate::Error;
use crate::bases::{Loader, Validation};
use crate::codec::{Decoder, Format};
use crate::curve::ScalarOf;
use crate::curves::{bls12_377, bls12_381, bn254, grumpkin, pallas, vesta};
use crate::field::{Field, known_answers_hold};
use crate::groth16::{Terms, quotient};
use crate::msm::Msm;
use crate::ntt::{Coset, ScalarField, Words};
use crate::plan::{TableShape, Tuning};
use crate::runtime::{Memory, Runtime};
use crate::scalars::{RawScalars, ScalarFormat};
use crate::vectors::Vector;

/// An integer below the group's order.
pub type Scalar = [u8; 32];

/// One of the groups that this module names.
pub trait Group: crate::curve::Group {
    /// The size of a point.
    const POINT_BYTES: usize;
}

macro_rules! groups {
    ($($name:ident = $group:ty: $title:literal,)*) => {
        $(
            #[doc = $title]
            pub type $name = $group;

            impl Group for $group {
                const POINT_BYTES: usize = 2 * size_of::<<$group as crate::curve::Group>::Field>();
            }
        )*

        /// The first group's answer that is `Some`.
        #[doc(hidden)]
        #[inline(always)]
        pub fn search<S: Search>() -> Option<S::Found> {
            None$(.or_else(S::test::<$group>))*
        }
    };
}

groups! {
    Bls12_377G1 = bls12_377::G1: "G1 of BLS12-377.",
    Bls12_377G2 = bls12_377::G2: "G2 of BLS12-377.",
    Bls12_381G1 = bls12_381::G1: "G1 of BLS12-381.",
    Bls12_381G2 = bls12_381::G2: "G2 of BLS12-381.",
    Bn254G1 = bn254::G1: "G1 of BN254.",
    Bn254G2 = bn254::G2: "G2 of BN254.",
    Grumpkin = grumpkin::G1: "Grumpkin.",
    Pallas = pallas::G1: "Pallas.",
    Vesta = vesta::G1: "Vesta.",
}

/// A question to put to each group. The adapters find the group of a foreign type with it.
#[doc(hidden)]
pub trait Search {
    type Found;

    fn test<G: Group>() -> Option<Self::Found>;
}

/// Points in the form that the kernels read. Prepare a proving key's once, and use them for every proof.
pub struct Bases<G: Group>(crate::bases::Bases<G>);

impl<G: Group> Bases<G> {
    /// Has `write` put each of `count` points, given its index, into [`Group::POINT_BYTES`] zeros.
    ///
    /// # Errors
    /// [`Error::BadPoint`], [`Error::OutOfMemory`], or [`Error::Unsupported`] if the engine computes wrongly
    /// with the kernels that were compiled in.
    pub fn new(count: usize, write: impl Fn(usize, &mut [u8]) + Sync) -> Result<Self, Error> {
        Self::load(count, &write)
    }

    fn load(count: usize, write: &(dyn Fn(usize, &mut [u8]) + Sync)) -> Result<Self, Error> {
        let runtime = checked_runtime(&G::GENERATOR.x)?;
        let (decoder, size) = (Decoder::<G>::new(&Format::BIGINT, true), G::POINT_BYTES);
        let decode = |_, indices: Range<usize>| {
            let mut points = vec![0; indices.len() * size];
            indices.clone().zip(points.chunks_mut(size)).for_each(|(index, point)| write(index, point));
            decoder.decode(indices.clone(), |index| &points[(index - indices.start) * size..][..size])
        };
        runtime.block_on(async {
            let mut loader = Loader::new(&runtime.memory, TableShape::NONE, count)?;
            loader.append_with(&runtime, count, decode).await?;
            loader.finish(&runtime, Validation::None, None).await.map(Self)
        })
    }

    /// The number of bases.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are no bases.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The sum of each scalar times its base, from the base `offset` on. There may be more bases than scalars.
    ///
    /// # Errors
    /// [`Error::BadLength`] if the scalars run past the last base, [`Error::ScalarOutOfRange`] or
    /// [`Error::OutOfMemory`].
    pub fn msm(
        &self,
        offset: usize,
        scalars: impl IntoIterator<Item = Scalar, IntoIter: ExactSizeIterator>,
    ) -> Result<Vec<u8>, Error> {
        let (runtime, scalars) = (runtime(), scalars.into_iter());
        self.0.check_range(offset, scalars.len())?;
        let mut raw = RawScalars::zeroed(&runtime.memory, scalars.len())?;
        raw.bytes_mut().as_chunks_mut().0.iter_mut().zip(scalars).for_each(|(bytes, scalar)| *bytes = scalar);
        runtime.block_on(self.sum(&runtime, offset, raw))
    }

    async fn sum(&self, runtime: &Runtime, offset: usize, raw: RawScalars) -> Result<Vec<u8>, Error> {
        let scalars = raw.decode::<ScalarOf<G>>(runtime, ScalarFormat::LittleEndian, false).await?;
        let (sum, _) = Msm::new(&self.0, &scalars, offset, Tuning::default())?.run(runtime).await?;
        Ok(Format::BIGINT.encode_one::<G>(&sum))
    }
}

/// A number-theoretic transform: from a polynomial's coefficients to its values at `shift * root^i`.
#[derive(Clone, Copy, Debug)]
pub struct Ntt {
    /// Its order is the number of values. Libraries differ in which such root they take.
    pub root: Scalar,
    /// Not zero. One evaluates on the subgroup itself.
    pub shift: Scalar,
    /// Goes from the values to the coefficients instead.
    pub inverse: bool,
}

impl Ntt {
    /// Transforms `values`, which are scalars of `G`. They are in natural order before and after.
    ///
    /// # Errors
    /// [`Error::BadOption`] about the length, the root or the shift, [`Error::ScalarOutOfRange`],
    /// [`Error::OutOfMemory`], or [`Error::Unsupported`] as for [`Bases::new`].
    pub fn run<G: Group>(&self, values: &mut [Scalar]) -> Result<(), Error> {
        self.run_in::<ScalarOf<G>>(values)
    }

    fn run_in<F: ScalarField>(&self, values: &mut [Scalar]) -> Result<(), Error> {
        let (coset, runtime) = (self.coset::<F>(values.len())?, checked_runtime(&F::ONE)?);
        let mut vector = vector_of::<F>(&runtime, values)?;
        runtime.block_on(vector.transform(&runtime, coset, self.inverse))?;
        write_back(&vector, values);
        Ok(())
    }

    /// For the adapters' provers: overwrites the first half of `rows` with [`quotient`] on this coset.
    #[doc(hidden)]
    pub fn quotient<G: Group>(&self, rows: &mut [Scalar]) -> Result<(), Error> {
        let (coset, runtime) = (self.coset(rows.len() / 2)?, checked_runtime(&ScalarOf::<G>::ONE)?);
        let vector = vector_of::<ScalarOf<G>>(&runtime, rows)?;
        write_back(&runtime.block_on(quotient(&runtime, vector, &coset, Terms::Both))?, rows);
        Ok(())
    }

    fn coset<F: ScalarField>(&self, len: usize) -> Result<Coset<F>, Error> {
        Coset::checked(len, F::from_integer(words_of(&self.root)), F::from_integer(words_of(&self.shift)))
    }
}

fn vector_of<F: ScalarField>(runtime: &Runtime, values: &[Scalar]) -> Result<Vector<F>, Error> {
    let mut vector = Vector::zeros(&runtime.memory, values.len())?;
    vector.bytes_mut().copy_from_slice(values.as_flattened());
    runtime.block_on(vector.decode(runtime, ScalarFormat::LittleEndian, false))?;
    Ok(vector)
}

fn write_back(vector: &[Words], values: &mut [Scalar]) {
    for (value, words) in values.iter_mut().zip(vector) {
        value.copy_from_slice(words.map(u32::to_le_bytes).as_flattened());
    }
}

pub(crate) fn words_of(scalar: &Scalar) -> Words {
    from_fn(|word| u32::from_le_bytes(scalar.as_chunks().0[word]))
}

fn runtime() -> Runtime {
    #[cfg(feature = "parallel")]
    let threads = rayon::current_num_threads();
    #[cfg(not(feature = "parallel"))]
    let threads = 1;
    Runtime::new(threads, Memory::UNLIMITED, || 0.0)
}

/// A runtime, if the kernels of `sample`'s field are right on this engine.
pub(crate) fn checked_runtime(sample: &impl Field) -> Result<Runtime, Error> {
    known_answers_hold(sample).then(runtime).ok_or(Error::Unsupported(
        "the field kernels fail their self-test on this engine; build without the fma feature",
    ))
}
