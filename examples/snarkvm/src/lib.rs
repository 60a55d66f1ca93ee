//! snarkVM's KZG commitment, with its MSM done by `msm-core`. snarkVM has types of its own, so this goes
//! through the seam.
//!
//! Run the comparison with `cargo test --target wasm32-unknown-unknown`.

use msm_core::Error;
use msm_core::seam::{Bases, Bls12_377G1, Scalar};
use snarkvm_algorithms::fft::DensePolynomial;
use snarkvm_algorithms::polycommit::kzg10::{KZGCommitment, Powers};
use snarkvm_curves::bls12_377::{Bls12_377, Fq, Fr, G1Affine};
use snarkvm_fields::Zero;
use snarkvm_utilities::{FromBytes, ToBytes};

const COORDINATE_BYTES: usize = 48;

/// The powers of a setup, prepared once for many commitments.
pub struct Committer(Bases<Bls12_377G1>);

impl Committer {
    pub fn new(powers: &Powers<Bls12_377>) -> Result<Self, Error> {
        let points = &powers.powers_of_beta_g[..];
        let write = |index: usize, record: &mut [u8]| {
            let point = points[index];
            if !point.is_zero() {
                (point.x, point.y).write_le(record).expect("a record holds two coordinates");
            }
        };
        Bases::new(points.len(), write).map(Self)
    }

    /// As `KZG10::commit`, without hiding.
    pub fn commit(&self, polynomial: &DensePolynomial<Fr>) -> Result<KZGCommitment<Bls12_377>, Error> {
        let sum = self.0.msm(0, polynomial.coeffs.iter().map(bytes_of))?;
        let read = |bytes| Fq::read_le(bytes).expect("a coordinate is below the modulus");
        let (x, y) = (read(&sum[..COORDINATE_BYTES]), read(&sum[COORDINATE_BYTES..]));
        Ok(KZGCommitment(if x.is_zero() && y.is_zero() {
            G1Affine::zero()
        } else {
            G1Affine::new(x, y, false)
        }))
    }
}

fn bytes_of(scalar: &Fr) -> Scalar {
    let mut bytes = [0; 32];
    scalar.write_le(&mut bytes[..]).expect("a scalar has 32 bytes");
    bytes
}

#[cfg(test)]
mod tests {
    use std::iter::successors;

    use snarkvm_algorithms::polycommit::kzg10::KZG10;
    use snarkvm_curves::{AffineCurve, ProjectiveCurve};

    use super::*;

    #[wasm_bindgen_test::wasm_bindgen_test(unsupported = test)]
    fn commits_as_snarkvm_does() {
        // An insecure setup.
        let beta = Fr::from(1_000_003u64);
        let generator = G1Affine::prime_subgroup_generator();
        let points =
            successors(Some(generator), |&point| Some((point * beta).to_affine())).take(40).collect();
        let powers = Powers { powers_of_beta_g: points, powers_of_beta_times_gamma_g: Vec::new().into() };
        let committer = Committer::new(&powers).unwrap();

        for length in [0, 1, 33, 40] {
            let coefficients =
                successors(Some(-beta), |&last| Some(last * last + beta)).take(length).collect();
            let polynomial = DensePolynomial::from_coefficients_vec(coefficients);
            let (expected, _) = KZG10::commit(&powers, &(&polynomial).into(), None, None).unwrap();
            assert_eq!(committer.commit(&polynomial), Ok(expected));
        }
    }
}
