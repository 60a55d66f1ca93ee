//! The cost model and the plans that it chooses, on integers alone.

use super::test;
use crate::Error;
use crate::plan::bucket_set::tests::bucket_set_size;
use crate::plan::*;

/// BLS12-377 G1 on the `fma` backend, whatever this build runs.
const COSTS: Costs = Costs {
    order_bits: 253,
    has_endomorphism: true,
    lane_mul: 36.0,
    serial_mul: 144.0,
    inversion: 6500.0,
    element_bytes: 64,
};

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
    assert!((2048 << 10..2560 << 10).contains(&smallest.bytes), "{smallest:?}");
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

/// The model is fitted to measurements that a test cannot repeat, so this only keeps it from drifting
/// unnoticed. After changing it, run the benchmark's `planner`, `profile` and `table-methods` suites.
#[test]
fn the_model_is_the_one_that_was_measured() {
    let describe = |planner: Planner| {
        let Plan { recoding, tasks, additions, nanos, bytes, .. } = planner.plan(u64::MAX).unwrap();
        let (Recoding { window, rows, .. }, cut_by_weight) =
            (recoding, tasks.iter().filter(|task| task.modulus > 1).count());
        let (tasks, kibibytes) = (tasks.len(), bytes >> 10);
        format!(
            "c={window} rows={rows} tasks={tasks}/{cut_by_weight} {additions:.2e} adds {nanos:.3e} ns {kibibytes} KiB"
        )
    };
    let [tiny, small, usual, large] = [4, 8, 16, 20].map(|size| Census::uniform(1 << size, 253));
    let witness = Census::new((0..1 << 16).map(|index| [0, 1, 1, 1, 8, 64, 140, 252][index % 8]));
    let with_table = |method, stride, threads| Planner {
        table: TableShape::new(method, stride, 253).unwrap(),
        tuning: Tuning { method: Some(method), ..Tuning::default() },
        ..planner(&usual, threads)
    };
    let plans = [
        (planner(&tiny, 1), "c=5 rows=2 tasks=1/0 1.23e3 adds 7.264e5 ns 842 KiB"),
        (planner(&small, 2), "c=7 rows=2 tasks=6/0 1.08e4 adds 2.352e6 ns 1687 KiB"),
        (planner(&usual, 1), "c=15 rows=2 tasks=9/0 1.27e6 adds 4.054e8 ns 17282 KiB"),
        (planner(&usual, 8), "c=15 rows=2 tasks=33/32 1.27e6 adds 5.459e7 ns 66583 KiB"),
        (planner(&large, 16), "c=17 rows=1 tasks=78/78 1.66e7 adds 3.467e8 ns 255586 KiB"),
        (planner(&witness, 8), "c=11 rows=1 tasks=35/24 4.00e5 adds 1.774e7 ns 11400 KiB"),
        (
            Planner { form: Form::Edwards, ..planner(&usual, 2) },
            "c=14 rows=1 tasks=23/6 1.35e6 adds 2.894e8 ns 13349 KiB",
        ),
        (with_table(Method::Bgmw, 16, 8), "c=16 rows=16 tasks=16/16 1.08e6 adds 5.721e7 ns 15384 KiB"),
        (with_table(Method::Lfg, 17, 2), "c=17 rows=15 tasks=4/4 1.01e6 adds 2.435e8 ns 16793 KiB"),
    ];
    let (actual, pinned): (Vec<_>, Vec<_>) =
        plans.into_iter().map(|(planner, pinned)| (describe(planner), pinned)).unzip();
    assert_eq!(actual, pinned);

    let table = |length| {
        table_within(length, u64::MAX, 1, Tuning::default()).map(|table| (table.method, table.stride))
    };
    assert_eq!(
        [table(1 << 8), table(1 << 12), table(1 << 16)],
        [11, 13, 16].map(|stride| Ok((Method::Bgmw, stride)))
    );
}

#[test]
fn a_forced_table_is_built_to_the_byte_or_refused() {
    let forced = |method, glv| Tuning { method: Some(method), window: Some(12), glv, ..Tuning::default() };
    // 22 rows. Luo, Fu and Gong's has three multiples in each, and 2^12 + 1 decompositions in each shard.
    for (method, needed) in
        [(Method::Bgmw, 100 + 50 * 22 * 128), (Method::Lfg, 100 + 50 * 66 * 128 + 2 * 4097 * 4)]
    {
        let within = |bytes, glv| table_within(50, bytes, 2, forced(method, glv));
        assert_eq!(within(needed, Some(false)), Ok(TableShape { method, rows: 22, stride: 12 }));
        assert_eq!(within(needed - 1, None), Err(Error::OutOfMemory { needed, allowed: needed - 1 }));
        assert!(matches!(within(needed, Some(true)), Err(Error::BadOption(_))));
    }
    assert_eq!(table_within(50, u64::MAX, 1, forced(Method::None, Some(true))), Ok(TableShape::NONE));
}

#[test]
fn a_sparse_table_is_used_as_such_only_at_its_own_window() {
    // Multiplications so dear that only their number counts.
    let (costs, census) = (Costs { lane_mul: 1000.0, ..COSTS }, Census::uniform(1 << 14, 253));
    let table = TableShape::new(Method::Lfg, 16, 253).unwrap();
    let method = |window| {
        let tuning = Tuning { window, ..Tuning::default() };
        Planner { costs, table, tuning, ..planner(&census, 1) }.plan(u64::MAX).unwrap().recoding.method
    };
    assert_eq!([None, Some(16), Some(8)].map(method), [Method::Lfg, Method::Lfg, Method::Bgmw]);
}
