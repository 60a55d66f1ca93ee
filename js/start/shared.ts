import { MsmError } from "../errors.ts";
import type { Crew } from "../pool/crew.ts";
import type { Remote } from "../pool/remote.ts";
import type { Started } from "../wasm/instance.ts";
import { PAGE, reserveMemory } from "../wasm/memory.ts";
import { canCompileWasm, instantiate, LOCAL_GET, succeeds } from "./probe.ts";

const I32_FROM_F64 = 0xab;
const I32_ZERO = [0x41, 0];
const MEMORY_FILL = [0xfc, 0x0b, 0];
/** Fills no bytes at the given address, which traps if that lies past the end. */
const REACH = [LOCAL_GET, 0, I32_FROM_F64, ...I32_ZERO, ...I32_ZERO, ...MEMORY_FILL, LOCAL_GET, 0];

/** The client makes the memory and starts every thread itself, so that no worker has to start another. */
export async function startShared(
  crew: Crew,
  members: Remote[],
  module: WebAssembly.Module,
  wanted: number,
): Promise<Started> {
  const [coordinator, ...helpers] = members;
  const { memory, limit } = reserveMemory(wanted, "shared");
  const reach = helpers.length > 0 && canCompileWasm() && instantiate(REACH, memory);
  const started = await coordinator.run("start", [
    { module, sharedMemory: memory, limit, threads: members.length },
  ]);
  if (helpers.length === 0) return started;
  // The coordinator has grown the memory by now, for the helpers' stacks.
  if (reach && !succeeds(() => reach(memory.grow(0) * PAGE))) {
    throw new MsmError(
      "UNSUPPORTED",
      "In this JavaScript engine, as in Safari 26.2, a thread does not see another grow their shared memory. " +
        'Use the "sharded" mode, or a later version.',
    );
  }
  const receiver = await coordinator.run("openPool", [helpers.length]);
  await Promise.all(helpers.map((helper) => helper.run("attach", [module, memory])));
  for (const helper of helpers) helper.post("help", [receiver]);
  coordinator.post("buildPool", []);
  crew.beforeEnd = () => coordinator.runLast("closePool");
  return started;
}
