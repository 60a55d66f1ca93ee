// Pins this process's threads and keeps a core busy, with Linux's taskset. For Node alone.
import { execFileSync, spawn } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import type { Defer } from "./race.ts";
import { Unavailable } from "./results.ts";

const TASKS = "/proc/self/task";
/** The place of a thread's user time in its `stat`, after its name. */
const USER_TIME = 11;

function userTimes(): Map<string, number> {
  const timeOf = (id: string) =>
    Number(readFileSync(`${TASKS}/${id}/stat`, "utf8").split(") ")[1].split(" ")[USER_TIME]);
  return new Map(readdirSync(TASKS).map((id) => [id, timeOf(id)]));
}

/** Two of the cores that this process may use. */
export function twoCores(): string[] {
  if (!existsSync(TASKS)) throw new Unavailable("pinning threads needs Linux");
  const list = readFileSync("/proc/self/status", "utf8").match(/(?<=Cpus_allowed_list:\s).*/)?.[0] ?? "";
  const cores = list.match(/\d+/g) ?? [];
  if (cores.length < 2) throw new Unavailable("there is one core");
  return cores.slice(0, 2);
}

/** Gives each core to one of the threads that `work` keeps busiest, which are an engine's workers. */
export async function pinBusiest(work: () => Promise<unknown>, cores: string[]): Promise<void> {
  const before = userTimes();
  await work();
  const spent = Array.from(userTimes(), ([id, time]) => ({ id, time: time - (before.get(id) ?? 0) }));
  const busiest = spent.filter(({ id }) => id !== `${process.pid}`).sort((a, b) => b.time - a.time);
  for (const [i, core] of cores.entries())
    execFileSync("taskset", ["--pid", "--cpu-list", core, busiest[i].id]);
}

/** Starts a process that spins on a core, until the race or this process ends. */
export function keepBusy(core: string, defer: Defer): void {
  const spin = `while kill -0 ${process.pid}; do :; done`;
  const child = spawn("taskset", ["--cpu-list", core, "sh", "-c", spin], { stdio: "ignore" });
  defer(() => child.kill());
}
