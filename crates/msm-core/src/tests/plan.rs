//! The recoders at every width, the GLV split, and the planner, on integers alone.

use ark_ec::CurveGroup;
use ark_ff::{AdditiveGroup, Field, PrimeField as ArkPrimeField, UniformRand};

use super::{cases, random, test};
use crate::Error;
use crate::arkworks::{Supported, from_arkworks, point_from_arkworks};
use crate::curve::{Affine, Curve, Group};
use crate::field::{Factor, uint};
use crate::plan::bucket_set::tests::{bucket_set_size, decompositions};
use crate::plan::digits::Scalar;
use crate::plan::*;

/// BLS12-377 G1 on the `fma` backend, whatever this build runs.
const COSTS: Costs =
    Costs { order_bits: 253, lane_mul: 36.0, serial_mul: 144.0, inversion: 6500.0, element_bytes: 64 };

pub fn signed<F: ArkPrimeField>(scalar: &F) -> Scalar {
    let words =
        |integer: F::BigInt| std::array::from_fn(|i| (integer.as_ref()[i / 2] >> (32 * (i % 2))) as u32);
    Scalar::centered(words(scalar.into_bigint()), &words(F::MODULUS))
}

/// Scalars made of one repeated digit at the edges of a window's range, and those around 0 and r/2.
fn awkward_scalars<F: ArkPrimeField>(window: u32) -> Vec<F> {
    let repeated = |digit: u64| {
        (0..250 / window).fold(F::ZERO, |high, _| high * F::from(1u64 << window) + F::from(digit))
    };
    let half = 1 << (window - 1);
    let mut scalars = [half - 1, half, half + 1, 2 * half - 1].map(repeated).to_vec();
    scalars.extend([
        F::ZERO,
        F::ONE,
        F::from(2u64).inverse().unwrap(),
        F::from(2u64).pow([127]),
        F::from(2u64).pow([127]) - F::ONE,
    ]);
    scalars.push(F::rand(&mut random()));
    scalars.iter().flat_map(|&scalar| [scalar, -scalar]).collect()
}

/// The value of each row's digits.
fn row_values<F: ArkPrimeField>(scalar: &Scalar, recoding: &Recoding) -> Vec<F> {
    let digit = |row, window| {
        let digit = recoding.reader(row, window).map_or(0, |reader| reader.read(scalar));
        assert!(
            digit.unsigned_abs() <= recoding.top_weight(window)
                && recoding.window_bits(window).len() as u32 <= recoding.window
        );
        F::from(digit) * F::from(2u64).pow([recoding.window_bits(window).start.into()])
    };
    (0..recoding.rows).map(|row| (0..recoding.windows()).map(|window| digit(row, window)).sum()).collect()
}

fn planner(census: &Census, threads: usize) -> Planner<'_> {
    Planner {
        costs: COSTS,
        census,
        form: Form::Weierstrass,
        table: TableShape::NONE,
        threads,
        tuning: Tuning::default(),
    }
}

fn table_within(length: usize, max_bytes: u64, shards: usize, tuning: Tuning) -> Result<TableShape, Error> {
    choose_table(
        COSTS,
        &TableRequest { length, shards, threads: 1, max_bytes, overhead: 100, point_bytes: 128, tuning },
    )
}

#[test]
fn signed_digits_add_up_at_every_width() {
    fn check<F: ArkPrimeField>() {
        for (window, balanced) in WINDOWS.flat_map(|window| [(window, false), (window, true)]) {
            for scalar in awkward_scalars::<F>(window) {
                let span = signed(&scalar).bit_length() + 1;
                for stride in [span, window.min(span), 100.min(span)] {
                    let rows = span.div_ceil(stride);
                    let recoding = Recoding {
                        method: Method::Bgmw,
                        glv: false,
                        rows,
                        stride,
                        row_step: 1,
                        span,
                        window,
                        balanced,
                    };
                    let shift = F::from(2u64).pow([stride.into()]);
                    assert_eq!(
                        row_values::<F>(&signed(&scalar), &recoding)
                            .iter()
                            .rfold(F::ZERO, |high, row| high * shift + row),
                        scalar
                    );
                }
            }
        }
    }
    check::<ark_bls12_381::Fr>();
    check::<ark_bn254::Fr>();
}

#[test]
fn glv_halves_add_up_at_every_width() {
    fn check<P: Supported>() {
        let lattice = &<P::Group as Group>::Curve::LATTICE;
        let [a, b] = [lattice.a, lattice.b].map(|words| {
            P::ScalarField::from(
                u128::from(uint::bits(&words, 64, 64)) << 64 | u128::from(uint::bits(&words, 0, 64)),
            )
        });
        let (lambda, generator) = (a / b, P::Group::GENERATOR);
        let image = Affine { x: generator.x.times(&P::Group::BETA), y: from_arkworks(&P::GENERATOR.y) };
        assert_eq!(point_from_arkworks(&(P::GENERATOR * lambda).into_affine()), image);

        let mut random = random();
        for window in WINDOWS {
            let mut scalars = awkward_scalars(window);
            scalars.extend((0..cases(10)).map(|_| P::ScalarField::rand(&mut random)));
            // The corners of the lattice's cell, where the halves are longest and the rounding is a tie.
            let half = P::ScalarField::from(2u64).inverse().unwrap();
            let corners = [lambda, -lambda, half * lambda, half * (lambda + P::ScalarField::ONE)];
            let floor_half = |x: P::ScalarField| P::ScalarField::from_bigint(x.into_bigint() >> 1).unwrap();
            let corners = corners.into_iter().chain([
                floor_half(a + b) + floor_half(a) * lambda,
                floor_half(a + b + b) * lambda - floor_half(a - b),
            ]);
            scalars.extend(
                corners.flat_map(|corner| [-1, 0, 1].map(|step| corner + P::ScalarField::from(step))),
            );
            let recoding = Recoding {
                method: Method::None,
                glv: true,
                rows: 2,
                stride: 128,
                row_step: 1,
                span: 256,
                window,
                balanced: false,
            };
            for scalar in scalars {
                let halves = row_values::<P::ScalarField>(&lattice.split(&signed(&scalar)), &recoding);
                assert_eq!(halves[0] + halves[1] * lambda, scalar);
            }
        }
    }
    on_every_group!(check);
}

#[test]
fn luo_fu_gong_digits_add_up_at_every_width() {
    type F = ark_bls12_381::Fr;
    for window in bucket_set::WINDOWS {
        let table = decompositions(window);
        for scalar in awkward_scalars::<F>(window) {
            let mut sum = F::ZERO;
            bucket_set::recode(
                &signed(&scalar),
                &table,
                (signed(&scalar).bit_length() + 1).div_ceil(window),
                |row, multiplier, bucket| {
                    assert!(bucket <= 1 << (window - 1));
                    sum += F::from(multiplier) * F::from(bucket) * F::from(2u64).pow([(row * window).into()]);
                },
            );
            assert_eq!(sum, scalar);
        }
    }
}

#[test]
fn the_cost_model_reproduces_table_3_of_luo_fu_and_gong() {
    // log n, then the window and the additions of Pippenger's method, of BGMW, and of theirs.
    let rows: [(u32, [(u32, f32); 3]); 12] = [
        (10, [(8, 3.69e4), (12, 2.46e4), (13, 2.22e4)]),
        (11, [(10, 6.66e4), (13, 4.51e4), (14, 4.23e4)]),
        (12, [(10, 1.20e5), (13, 8.60e4), (14, 8.12e4)]),
        (13, [(11, 2.21e5), (14, 1.64e5), (16, 1.49e5)]),
        (14, [(12, 4.06e5), (16, 2.95e5), (16, 2.80e5)]),
        (15, [(13, 7.37e5), (16, 5.57e5), (16, 5.43e5)]),
        (16, [(13, 1.39e6), (16, 1.08e6), (19, 1.03e6)]),
        (17, [(16, 2.62e6), (18, 2.10e6), (20, 1.92e6)]),
        (18, [(16, 4.72e6), (19, 3.93e6), (20, 3.63e6)]),
        (19, [(16, 8.91e6), (20, 7.34e6), (20, 7.04e6)]),
        (20, [(16, 1.73e7), (20, 1.42e7), (22, 1.35e7)]),
        (21, [(19, 3.30e7), (22, 2.73e7), (22, 2.60e7)]),
    ];
    for (log_n, [pippenger, bgmw, lfg]) in rows {
        let (n, rows) = ((1 << log_n) as f32, |window| 255u32.div_ceil(window) as f32);
        let dense = |window: u32| cost::buckets(Method::Bgmw, 1 << (window - 1));
        let modelled = [
            rows(pippenger.0) * cost::additions(n, dense(pippenger.0)),
            cost::additions(n * rows(bgmw.0), dense(bgmw.0)),
            cost::additions(n * rows(lfg.0), bucket_set_size(lfg.0) as f32),
        ];
        for (modelled, (_, printed)) in modelled.into_iter().zip([pippenger, bgmw, lfg]) {
            assert_eq!(format!("{modelled:.2e}"), format!("{printed:.2e}"), "n = 2^{log_n}");
        }
    }
}

#[test]
fn tasks_cover_every_digit_once() {
    for (length, threads, bits) in
        [(1, 8, 253), (300, 2, 253), (1 << 16, 8, 253), (1 << 20, 16, 253), (1 << 16, 8, 2), (1 << 16, 3, 20)]
    {
        let plan = planner(&Census::uniform(length, bits), threads).plan(u64::MAX).unwrap();
        for window in 0..plan.recoding.windows() {
            for (scalar, weight) in [0, length / 3, length / 2, length - 1]
                .into_iter()
                .flat_map(|scalar| (1..=64).map(move |weight| (scalar, weight)))
            {
                let owns = |task: &&Task| {
                    task.windows.contains(&window)
                        && task.scalars.contains(&scalar)
                        && weight % task.modulus == task.residue
                };
                assert_eq!(plan.tasks.iter().filter(owns).count(), 1, "{plan:?}");
            }
        }
        assert!(length < 1 << 16 || plan.tasks.len() >= threads && plan.workers == threads, "{plan:?}");
    }
}

#[test]
fn plans_follow_the_size_and_the_scalars() {
    let plan = |census: &Census| planner(census, 1).plan(u64::MAX).unwrap();
    let uniform = plan(&Census::uniform(1 << 16, 253));
    assert!(
        uniform.recoding.glv
            && uniform.accumulator == Accumulator::Affine
            && (13..=16).contains(&uniform.recoding.window)
    );
    assert!(
        (1.2e6..1.4e6).contains(&uniform.additions) && (2.5e8..5e8).contains(&uniform.nanos),
        "{uniform:?}"
    );
    assert!((6..=9).contains(&plan(&Census::uniform(1 << 8, 253)).recoding.window));

    let bits = plan(&Census::new((0..1 << 16).map(|index| index % 2)));
    assert!(!bits.recoding.glv && bits.recoding.windows() == 1 && bits.additions < 33_000.0);
    let few_long = plan(&Census::new((0..1 << 16).map(|index| if index % 256 == 0 { 252 } else { 1 })));
    assert!(few_long.additions < 90_000.0, "{few_long:?}");
    assert!(plan(&Census::new((0..100).map(|_| 0))).tasks.is_empty());
}

#[test]
fn plans_shrink_to_fit_memory() {
    let census = Census::uniform(1 << 16, 253);
    let free = planner(&census, 8).plan(u64::MAX).unwrap();
    assert_eq!(planner(&census, 8).plan(free.bytes).unwrap().recoding, free.recoding);
    for memory in [free.bytes - 1, 6 << 20, 3 << 20] {
        let plan = planner(&census, 8).plan(memory).unwrap();
        assert!(plan.bytes <= memory && plan.nanos >= free.nanos);
    }
    let smallest = planner(&census, 8).plan(0).unwrap();
    assert!((2048 << 10..2304 << 10).contains(&smallest.bytes), "{smallest:?}");
}

#[test]
fn combinations_that_do_not_exist_are_refused() {
    let (census, none, full) =
        (Census::uniform(1000, 253), Tuning::default(), TableShape::new(Method::Bgmw, 12, 253).unwrap());
    let refused = [
        (Form::Weierstrass, TableShape::NONE, Tuning { accumulator: Some(Accumulator::Edwards), ..none }),
        (Form::Edwards, TableShape::NONE, Tuning { accumulator: Some(Accumulator::Xyzz), ..none }),
        (Form::Edwards, TableShape::NONE, Tuning { glv: Some(true), ..none }),
        (Form::Weierstrass, TableShape::NONE, Tuning { window: Some(1), ..none }),
        (Form::Weierstrass, TableShape::NONE, Tuning { window: Some(21), ..none }),
        (Form::Weierstrass, TableShape::NONE, Tuning { method: Some(Method::Bgmw), ..none }),
        (Form::Weierstrass, full, Tuning { method: Some(Method::Lfg), ..none }),
        (Form::Weierstrass, full, Tuning { method: Some(Method::Bgmw), glv: Some(true), ..none }),
        (Form::Weierstrass, full, Tuning { method: Some(Method::Bgmw), window: Some(11), ..none }),
    ];
    for (form, table, tuning) in refused {
        assert!(
            matches!(
                Planner { form, table, tuning, ..planner(&census, 1) }.plan(u64::MAX),
                Err(Error::BadOption(_))
            ),
            "{tuning:?}"
        );
    }
    let short_window = Tuning { method: Some(Method::Lfg), window: Some(9), ..none };
    assert!(matches!(table_within(100, u64::MAX, 1, short_window), Err(Error::BadOption(_))));
}

#[test]
fn more_bytes_never_buy_a_slower_table() {
    let (length, census) = (1 << 16, Census::uniform(1 << 16, 253));
    assert_eq!(
        table_within(length, 8 << 20, 1, Tuning::default()),
        Err(Error::OutOfMemory { needed: (8 << 20) + 100, allowed: 8 << 20 })
    );
    assert_eq!(table_within(length, 9 << 20, 1, Tuning::default()), Ok(TableShape::NONE));
    let mut slowest = planner(&census, 1).plan(u64::MAX).unwrap().nanos;
    for mebibytes in [40, 80, 256, 1024] {
        let table = table_within(length, mebibytes << 20, 1, Tuning::default()).unwrap();
        let plan = Planner { table, ..planner(&census, 1) }.plan(u64::MAX).unwrap();
        assert!((table.points_per_base() * length * 128) as u64 <= mebibytes << 20);
        assert!(plan.nanos <= slowest && plan.recoding.method == table.method && table != TableShape::NONE);
        slowest = plan.nanos;
    }
    // Each shard reduces all the buckets, so many shards want fewer of them.
    let stride = |shards| table_within(length, 256 << 20, shards, Tuning::default()).unwrap().stride;
    assert!(stride(8) < stride(1));
}

#[test]
fn a_table_is_ignored_where_it_would_be_slower() {
    let table = TableShape::new(Method::Lfg, 20, 253).unwrap();
    assert_ne!(
        Planner { table, ..planner(&Census::uniform(100, 253), 1) }.plan(u64::MAX).unwrap().recoding.method,
        Method::Lfg
    );
}
