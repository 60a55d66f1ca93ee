//! Proofs from snarkjs's keys, for snarkjs to verify. Both ways, all is decimal numbers between spaces.

use std::str::SplitWhitespace;

use ark_ec::pairing::Pairing;
use ark_ec::short_weierstrass::{Affine, SWCurveConfig};
use ark_ff::{Field, PrimeField, UniformRand, Zero};
use ark_groth16::{ProvingKey, VerifyingKey};

use super::text::TEXT;
use crate::adapter::groth16::{Prover, Reduction};

struct Numbers<'a>(SplitWhitespace<'a>);

impl Numbers<'_> {
    fn count(&mut self) -> usize {
        self.0.next().unwrap().parse().unwrap()
    }

    fn element<F: Field>(&mut self) -> F {
        let components = self.0.by_ref().take(F::extension_degree() as usize);
        let mut bytes = Vec::new();
        for text in components {
            let component: F::BasePrimeField = text.parse().ok().unwrap();
            ark_serialize::CanonicalSerialize::serialize_uncompressed(&component, &mut bytes).unwrap();
        }
        F::deserialize_uncompressed(&bytes[..]).unwrap()
    }

    fn point<P: SWCurveConfig>(&mut self) -> Affine<P> {
        let [x, y, z]: [P::BaseField; 3] = std::array::from_fn(|_| self.element());
        if z.is_zero() { Affine::identity() } else { Affine::new_unchecked(x, y) }
    }

    fn list<T>(&mut self, item: impl Fn(&mut Self) -> T) -> Vec<T> {
        (0..self.count()).map(|_| item(self)).collect()
    }
}

fn prove<E, F, G1, G2>(reduction: Reduction)
where
    E: Pairing<ScalarField = F, G1Affine = Affine<G1>, G2Affine = Affine<G2>>,
    F: PrimeField,
    G1: SWCurveConfig<ScalarField = F>,
    G2: SWCurveConfig<ScalarField = F>,
{
    let text = String::from_utf8(TEXT.lock().unwrap().clone()).unwrap();
    let numbers = &mut Numbers(text.split_whitespace());
    let key = ProvingKey::<E> {
        vk: VerifyingKey {
            alpha_g1: numbers.point(),
            beta_g2: numbers.point(),
            gamma_g2: numbers.point(),
            delta_g2: numbers.point(),
            gamma_abc_g1: numbers.list(Numbers::point),
        },
        beta_g1: numbers.point(),
        delta_g1: numbers.point(),
        a_query: numbers.list(Numbers::point),
        b_g1_query: numbers.list(Numbers::point),
        b_g2_query: numbers.list(Numbers::point),
        h_query: numbers.list(Numbers::point),
        l_query: numbers.list(Numbers::point),
    };
    let row = |numbers: &mut Numbers| numbers.list(|numbers| (numbers.element(), numbers.count()));
    let (a, b, assignment) = (numbers.list(row), numbers.list(row), numbers.list(Numbers::element));

    let rng = &mut ark_std::test_rng();
    let (r, s) = (UniformRand::rand(rng), UniformRand::rand(rng));
    let proof =
        Prover::new(&key, reduction).unwrap().prove_assignment([&a, &b, &[]], &assignment, r, s).unwrap();
    let text = [coordinates(&proof.a), coordinates(&proof.b), coordinates(&proof.c)].concat();
    *TEXT.lock().unwrap() = text.join(" ").into_bytes();
}

fn coordinates<P: SWCurveConfig>(point: &Affine<P>) -> Vec<String> {
    let components = point.x.to_base_prime_field_elements().chain(point.y.to_base_prime_field_elements());
    components.map(|component| component.into_bigint().to_string()).collect()
}

#[unsafe(no_mangle)]
extern "C" fn prove_bn254() {
    prove::<ark_bn254::Bn254, _, _, _>(Reduction::Circom);
}

#[unsafe(no_mangle)]
extern "C" fn prove_bls12_381() {
    prove::<ark_bls12_381::Bls12_381, _, _, _>(Reduction::Snarkjs);
}
