//! The matrices and the quotient against their definitions, and the parser against damaged records.

use ark_bn254::Fr;
use ark_ff::{AdditiveGroup, FftField, Field, UniformRand};
use ark_std::rand::Rng;

use super::ntt::words;
use super::{cases, random, runtime, test};
use crate::curves::bn254::Scalar;
use crate::groth16::{BadCoefficient, COEFFICIENT_BYTES, Terms, quotient, read_coefficients, snarkjs_coset};
use crate::runtime::Memory;
use crate::vectors::Vector;

const SIGNALS: usize = 20;

struct Entry {
    matrix: usize,
    constraint: usize,
    signal: usize,
    value: Fr,
}

/// In no order, with repeated places and values.
fn entries(random: &mut impl Rng, constraints: usize, count: usize) -> Vec<Entry> {
    let common = [Fr::ONE, -Fr::ONE, Fr::ZERO, Fr::rand(random)];
    let entry = |_| Entry {
        matrix: random.gen_range(0..2),
        constraint: random.gen_range(0..constraints),
        signal: random.gen_range(0..SIGNALS),
        value: common.get(random.gen_range(0..5)).copied().unwrap_or(Fr::rand(random)),
    };
    (0..count).map(entry).collect()
}

fn record(entry: &Entry) -> [u8; COEFFICIENT_BYTES] {
    let places = [entry.matrix, entry.constraint, entry.signal].map(|place| place as u32);
    let fields = places.into_iter().chain(words(&(entry.value * Fr::from(2).pow([512]))));
    fields.flat_map(u32::to_le_bytes).collect::<Vec<_>>().try_into().unwrap()
}

fn vector(values: &[[u32; 8]]) -> Vector<Scalar> {
    let mut vector = Vector::zeros(&Memory::UNLIMITED, values.len()).unwrap();
    vector.copy_from_slice(values);
    vector
}

#[test]
fn the_quotient_matches_its_definition() {
    let (random, runtime) = (&mut random(), runtime(3));
    for len in [1, 2, 4, 8, 16, 32, 2048] {
        let entries = entries(random, len, 6 * len);
        let witness: Vec<_> =
            (0..SIGNALS).map(|i| if i < 3 { Fr::from(i as u64) } else { Fr::rand(random) }).collect();
        let mut rows = [vec![Fr::ZERO; len], vec![Fr::ZERO; len]];
        entries.iter().for_each(|e| rows[e.matrix][e.constraint] += e.value * witness[e.signal]);
        let products: Vec<_> = rows[0].iter().zip(&rows[1]).map(|(a, b)| a * b).collect();

        let shift = Fr::get_root_of_unity(2 * len as u64).unwrap();
        let (records, witness): (Vec<_>, Vec<_>) =
            (entries.iter().map(record).collect(), witness.iter().map(words).collect());
        let compute = |terms| {
            let mut rows = Vector::zeros(&runtime.memory, 2 * len).unwrap();
            for records in records.chunks(4 * len).chain([&[][..]]) {
                let matrix = read_coefficients(&runtime.memory, records, len, SIGNALS).unwrap().unwrap();
                runtime.block_on(matrix.add_product(&runtime, &vector(&witness), &mut rows)).unwrap();
            }
            runtime.block_on(quotient(&runtime, rows, &snarkjs_coset(len).unwrap(), terms)).unwrap()
        };
        let [both, product, negated] = [Terms::Both, Terms::Product, Terms::Negated].map(compute);

        for index in (0..len).step_by((len / 8) | 1) {
            // Lagrange's formula. The point's n-th power is -1.
            let point = shift.pow([2 * index as u64 + 1]);
            let roots = (0..len).map(|i| shift.pow([2 * i as u64]));
            let weights: Vec<_> = roots.map(|x| x.double() / (Fr::from(len as u64) * (x - point))).collect();
            let at = |values: &[Fr]| values.iter().zip(&weights).map(|(y, weight)| y * weight).sum::<Fr>();
            let (ab, c) = (at(&rows[0]) * at(&rows[1]), at(&products));
            assert_eq!(both[index], words(&(ab - c)), "{index} of {len}");
            assert_eq!([product[index], negated[index]], [words(&ab), words(&-c)]);
        }
    }
}

#[test]
fn a_damaged_coefficient_is_refused_exactly_when_it_is_out_of_range() {
    const CONSTRAINTS: usize = 8;
    let (random, runtime) = (&mut random(), runtime(2));
    let (largest, mut refusals) = (words(&-Fr::ONE), 0);
    for _ in 0..cases(2000) {
        let mut records: Vec<_> = entries(random, CONSTRAINTS, 5).iter().map(record).collect();
        let index = random.gen_range(0..records.len());
        let byte = [0, 3, 4, 7, 8, 11, 43, random.gen_range(0..COEFFICIENT_BYTES)][random.gen_range(0..8)];
        records[index][byte] ^= 1 << random.gen_range(0..8);
        let fields: Vec<_> =
            records[index].as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes)).collect();
        let in_range = fields[0] < 2
            && fields[1] < CONSTRAINTS as u32
            && fields[2] < SIGNALS as u32
            && fields[3..].iter().rev().le(largest.iter().rev());
        match read_coefficients::<Scalar>(&Memory::UNLIMITED, &records, CONSTRAINTS, SIGNALS).unwrap() {
            Ok(coefficients) => {
                assert!(in_range);
                let mut products = vector(&[[0; 8]; 2 * CONSTRAINTS]);
                runtime
                    .block_on(coefficients.add_product(&runtime, &vector(&[largest; SIGNALS]), &mut products))
                    .unwrap();
            }
            Err(BadCoefficient { index: refused, .. }) => {
                assert!(!in_range && refused == index);
                refusals += 1;
            }
        }
    }
    assert!(refusals > 0 && refusals < cases(2000));
}
