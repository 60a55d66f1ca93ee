const MAX_ROUNDS = 200;

/** Numbers travel to and from the test as decimal strings. */
function mapNumbers(value, convert) {
  if (Array.isArray(value)) return value.map((item) => mapNumbers(item, convert));
  if (typeof value !== "object") return convert(value);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapNumbers(item, convert)]));
}

/** What every test app does with the package, however it came by `createEngine` and `lastRun`. */
export async function compute({ createEngine, lastRun }, { group, points, scalars, options }, assets = {}) {
  const engine = await createEngine({ ...options, ...assets });
  try {
    const bases = await engine[group].loadBases(mapNumbers(points, BigInt), { format: "bigint" });
    const { curve, backend, mode, threads, notes } = engine.info;
    // On a busy machine one thread may take all the tasks of a small job before another wakes.
    for (let round = 1; ; round++) {
      const sum = mapNumbers(await bases.msm(mapNumbers(scalars, BigInt)), String);
      const threadsUsed = countThreads(await lastRun(engine));
      if (threadsUsed > 1 || threads === 1 || round === MAX_ROUNDS) {
        return { sum, curve, backend, mode, threads, threadsUsed, notes };
      }
    }
  } finally {
    await engine.dispose();
  }
}

function countThreads(shards) {
  const names = shards.flatMap((run, shard) =>
    (run?.phases ?? []).flatMap(({ tasks }) => tasks.map(({ thread }) => `${shard}/${thread}`)),
  );
  return new Set(names).size;
}
