// Starts, uses and disposes of engines in one process, in a fixed but irregular order.
// Usage: MSM_FULL=1 node tests/hosts/soak.mjs LIFETIMES
import { generateInstance } from "msm-wasm/testing";
import { CURVE_ENTRIES } from "../../tooling/curve-entries.ts";
import { backends, builds } from "../support/builds.ts";

const format = "arkworks";
const kinds = builds
  .filter(({ curve, backend }) => curve !== "kzg" && backends.includes(backend))
  .flatMap(({ name }) => {
    const [curve, backend, memory] = name.split(".");
    const modes = memory === "shared" ? ["shared"] : ["sharded", "inline"];
    return modes.map((mode) => ({ curve, backend, mode }));
  });

const report = { rightSums: 0, workersAlive: 0 };
process.on("worker", (worker) => {
  report.workersAlive++;
  worker.on("exit", () => report.workersAlive--);
});

let state = 13;
function draw(choices) {
  state = (state * 48271) % (2 ** 31 - 1);
  return choices[state % choices.length];
}

const instances = new Map();
for (let lifetime = 1; lifetime <= Number(process.argv[2]); lifetime++) {
  const { curve, ...options } = draw(kinds);
  const { createEngine } = await CURVE_ENTRIES[curve]();
  const engine = await createEngine({ ...options, threads: draw([1, 1, 2, 3]), timeoutMs: 240_000 });
  if (!instances.has(curve)) instances.set(curve, await generateInstance(engine.g1, { n: 40, format }));
  const { points, scalars, expected } = instances.get(curve);
  const sum = () => engine.g1.msm(points, scalars, { format, validate: "curve" });
  if (Buffer.compare(await sum(), expected) === 0) report.rightSums++;
  // Some end with a call under way.
  await Promise.all([draw([true, false, false]) && sum().catch(() => {}), engine.dispose()]);
  if (lifetime % 100 === 0)
    console.error(`${lifetime}: ${Math.round(process.memoryUsage.rss() / 2 ** 20)} MiB`);
}
console.log(JSON.stringify(report));
