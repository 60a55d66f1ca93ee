import { MsmError } from "../errors.ts";
import { Runner } from "../jobs/runner.ts";
import type { Assets } from "../start/assets.ts";
import { startPool } from "../start/start.ts";
import type { Engine, EngineOptions } from "../types.ts";
import { sum } from "../util/bytes.ts";
import { msmAll } from "./bases.ts";
import { GroupContext } from "./context.ts";
import { createGroup } from "./group.ts";
import { expose } from "./internals.ts";
import { checkEngineOptions, checkOptions, WHOLE } from "./options.ts";
import { asyncDispose } from "./owner.ts";
import { pairingCheckOf } from "./pairing.ts";
import { createScalarField } from "./scalar-field.ts";

/** An engine without its public handles. `options` have been checked. */
export async function startRunner(assets: Assets, options: EngineOptions): Promise<Runner> {
  return new Runner(await startPool(assets, options), options.maxCopyMemory);
}

/** The engine has a `g2` if the curve's wasm has one. */
export async function startEngine<E extends Engine>(assets: Assets, engineOptions: unknown): Promise<E> {
  const runner = await startRunner(assets, checkEngineOptions(engineOptions));
  const { pool } = runner;
  const groups = pool.description.groups.map((_, index) => new GroupContext(runner, index));
  const dispose = (): Promise<void> =>
    pool.crew.end(new MsmError("DISPOSED", "The engine has been disposed of. Create a new one."));
  const engine: Omit<Engine, "g1"> = {
    ...Object.fromEntries(groups.map((group) => [group.name, createGroup(group)])),
    ...(groups.length > 1 && { pairingCheck: pairingCheckOf(groups) }),
    info: pool.info,
    fr: createScalarField(runner),
    memoryUsed: async () => sum(await pool.all("memoryUsed", () => [])),
    msmAll: async (jobs, given) => msmAll(runner, jobs, checkOptions(given, "msmAll", WHOLE)) as never,
    dispose,
    [asyncDispose]: dispose,
  };
  return Object.freeze(expose(engine, runner)) as E;
}
