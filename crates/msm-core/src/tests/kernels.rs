//! The generated kernels at the limits of their contracts, which field elements reach too seldom.

use ark_ff::PrimeField as ArkPrimeField;
use ark_std::rand::{Rng, rngs::StdRng};

use super::{random, test};
use crate::curves::{bls12_377, bls12_381, bn254, grumpkin, pallas, vesta};
use crate::field::vector::{KernelSet, Vector};
use crate::field::{Element, Factor, Output, PrimeField, Unchecked, each_lane, multiply_by_lane, uint};

/// The result of an operation that has no typed form.
fn raw<E: Element>(operation: impl Fn(Output<E>)) -> E {
    let mut out = std::mem::MaybeUninit::uninit();
    operation(&mut out);
    // SAFETY: the kernel initialises its output.
    unsafe { out.assume_init() }
}

struct Model<K, A> {
    /// p in units of the top limb.
    top_modulus: i64,
    types: std::marker::PhantomData<(K, A)>,
}

impl<K: KernelSet, A: ArkPrimeField> Model<K, A>
where
    Vector<K>: Unchecked,
{
    const LIMB_BOUND: i64 = (1 << (K::LIMB_BITS - 1)) + 8;

    fn limbs() -> u32 {
        Vector::<K>::ZERO.to_limbs(0).as_ref().len() as u32
    }

    /// A tight element with every limb at its bound. Their signs are equal, alternate, or are random.
    fn extreme(&self, random: &mut StdRng) -> Vector<K> {
        Vector::from_limbs(&each_lane(|_| {
            let mut limbs = Vector::<K>::ZERO.to_limbs(0);
            let (pattern, sign) = (random.gen_range(0..3), if random.r#gen() { 1 } else { -1 });
            for (index, limb) in limbs.as_mut().iter_mut().enumerate() {
                let flip = [false, index % 2 == 1, random.r#gen()][pattern];
                let bound = if index as u32 + 1 == Self::limbs() {
                    self.top_modulus * 3 / 4 - 1
                } else {
                    Self::LIMB_BOUND
                };
                *limb = if flip { -sign } else { sign } * (bound - random.gen_range(0..2));
            }
            limbs
        }))
    }

    /// The integer in a lane, modulo p. Checks on the way that it is tight.
    fn value(&self, element: &Vector<K>, lane: usize) -> A {
        let limbs = element.to_limbs(lane);
        let (top, rest) = limbs.as_ref().split_last().unwrap();
        assert!(
            top.abs() <= self.top_modulus * 3 / 4 + 1
                && rest.iter().all(|limb| limb.abs() <= Self::LIMB_BOUND)
        );
        limbs
            .as_ref()
            .iter()
            .rfold(A::ZERO, |high, &limb| high * A::from(1u64 << K::LIMB_BITS) + A::from(limb))
    }

    fn check() {
        let top_modulus =
            uint::bits(K::Field::MODULUS.as_ref(), (Self::limbs() - 1) * K::LIMB_BITS, 62) as i64;
        let (model, mut random) = (Self { top_modulus, types: Default::default() }, random());
        let radix_inverse = A::from(2u64).pow([u64::from(Self::limbs() * K::LIMB_BITS)]).inverse().unwrap();
        for _ in 0..200 {
            let tight = each_lane(|_| model.extreme(&mut random));
            let [a, b, c, d] = tight.each_ref().map(Element::doubled);
            let results = [
                a.reduced(),
                a.minus_reduced(&b),
                a.times(&b),
                a.times(&a),
                a.squared(),
                tight[0].minus(&tight[1]).squared(),
                raw(|out| Vector::dot(out, a.raw(), b.raw(), c.raw(), d.raw())),
                raw(|out| Vector::dot(out, a.raw(), a.raw(), a.raw(), a.raw())),
                raw(|out| Vector::mul_sub(out, a.raw(), b.raw(), c.raw())),
                raw(|out| Vector::square_sub(out, a.raw(), &tight[1], &tight[1])),
                raw(|out| Vector::dot_sub(out, a.raw(), b.raw(), c.raw(), d.raw(), b.raw())),
                raw(|out| Vector::add_reduced(out, &tight[0], &tight[0])),
            ];
            for lane in 0..4 {
                let [a, b, c, d] = tight.map(|x| model.value(&x, lane).double());
                let products =
                    [a * b, a * a, a * a, (a - b).square() / A::from(4u64), a * b + c * d, (a * a).double()];
                let products = products.map(|x| x * radix_inverse);
                let fused = [products[0] - c, products[1] - b, products[4] - b, a];
                let expected: Vec<_> = [a, a - b].into_iter().chain(products).chain(fused).collect();
                assert_eq!(results.map(|x| model.value(&x, lane)).to_vec(), expected);
            }
        }
    }
}

macro_rules! check_curves {
    ($($curve:ident, $ark:ident;)*) => {$(
        for by_lane in [true, false] {
            multiply_by_lane(by_lane);
            Model::<$curve::SimdBaseKernels, $ark::Fq>::check();
            Model::<$curve::SimdScalarKernels, $ark::Fr>::check();
        }
        Model::<$curve::FmaBaseKernels, $ark::Fq>::check();
        Model::<$curve::FmaScalarKernels, $ark::Fr>::check();
    )*};
}

#[test]
fn kernels_are_exact_on_extreme_limbs() {
    check_curves! {
        bls12_377, ark_bls12_377;
        bls12_381, ark_bls12_381;
        bn254, ark_bn254;
        grumpkin, ark_grumpkin;
        pallas, ark_pallas;
        vesta, ark_vesta;
    }
}
