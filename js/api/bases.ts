import { badOption, hasCode, MsmError } from "../errors.ts";
import { outOfMemory } from "../pool/pool.ts";
import type { Bases, Plan, Point } from "../types.ts";
import { ignore } from "../util/abort.ts";
import { sum } from "../util/bytes.ts";
import type { Call, Session } from "./calls.ts";
import { type Stored, withOptions } from "./context.ts";
import { exportTable } from "./export-table.ts";
import { type AnyOptions, type CallName, checkCallOptions } from "./options.ts";
import { checkAgreement } from "./origin.ts";
import { Sums, tuningFor } from "./sums.ts";

/** Where `await using` is compiled away, this is the symbol that the compiler falls back to. */
export const asyncDispose: typeof Symbol.asyncDispose =
  Symbol.asyncDispose ?? Symbol.for("Symbol.asyncDispose");

/** Keeps bases alive for the calls that were made before their `dispose`. */
class Owner {
  readonly stored: Stored;
  /** What ends each `exportTable` stream that has been begun, since its reader may never return. */
  readonly exports = new Set<() => unknown>();
  #calls = new Set<Promise<unknown>>();
  #disposal: Promise<void> | undefined;

  constructor(stored: Stored) {
    this.stored = stored;
  }

  check(): void {
    this.stored.group.session.pool.crew.signal.throwIfAborted();
    if (this.#disposal) throw new MsmError("DISPOSED", "These bases have been disposed of. Load them again.");
  }

  holdFor<T>(call: Promise<T>): Promise<T> {
    const ended: Promise<unknown> = call.then(ignore, ignore).then(() => this.#calls.delete(ended));
    this.#calls.add(ended);
    return call;
  }

  dispose(): Promise<void> {
    const free = (): void => {
      for (const stop of this.exports) stop();
      this.stored.group.session.pool.free(this.stored.id);
    };
    this.#disposal ??= this.#calls.size > 0 ? Promise.all(this.#calls).then(free) : Promise.resolve(free());
    return this.#disposal;
  }
}

const owners = new WeakMap<object, Owner>();

/** Runs a call that makes bases. */
export async function newBases(
  session: Session,
  options: AnyOptions,
  make: (call: Call) => Promise<Stored>,
): Promise<Bases> {
  return createHandle(await session.run(options, make, ({ id }) => session.pool.free(id)));
}

function createHandle(stored: Stored): Bases {
  const { session } = stored.group;
  const owner = new Owner(stored);
  const use = async <T>(
    name: CallName,
    given: unknown,
    start: (options: AnyOptions) => Promise<T>,
  ): Promise<T> => {
    owner.check();
    const options = checkCallOptions(given, name);
    checkAgreement(stored.origin, options);
    return owner.holdFor(start(options));
  };
  const bases: Bases = {
    length: stored.length,
    msm: (scalars, given) =>
      use("bases.msm", given, async (options) => {
        const [result] = await msmAll(session, [{ bases, scalars, offset: options.offset }], options);
        return result as never;
      }),
    plan: (given) =>
      use("plan", given, (options) => session.run(options, (call) => plan(stored, options, call))),
    precompute: (given) =>
      use("precompute", given, (options) => {
        const { maxBytes } = options;
        if (maxBytes === undefined)
          throw badOption("precompute needs maxBytes, the most that the table may take.");
        return newBases(session, options, (call) => precompute(stored, maxBytes, options, call));
      }) as never,
    exportTable: (given) => exportTable(stored, owner.exports, (read) => use("exportTable", given, read)),
    dispose: () => owner.dispose(),
    [asyncDispose]: () => owner.dispose(),
  };
  owners.set(bases, owner);
  return Object.freeze(bases);
}

export async function msmAll(
  session: Session,
  jobs: unknown,
  options: AnyOptions,
): Promise<(Uint8Array | Point)[]> {
  session.pool.crew.signal.throwIfAborted();
  if (!Array.isArray(jobs)) throw badOption("msmAll takes an array of { bases, scalars, offset }.");
  const checked = Array.from(jobs, (job, position) => checkJob(session, job, position));
  const requests = checked.map(({ owner: { stored }, scalars, offset = stored.defaults.offset }) => {
    checkAgreement(stored.origin, options);
    return { ...stored, scalars, offset };
  });
  const ids = requests.map(({ id }) => id);
  const sums = new Sums(session, requests, options);
  const running = session.run(options, async ({ signal, report }) => {
    await sums.prepare(signal);
    return sums.run(ids, signal, report);
  });
  for (const { owner } of checked) owner.holdFor(running);
  return running.finally(() => sums.wipe());
}

function checkJob(
  session: Session,
  job: Record<string, unknown> | undefined,
  position: number,
): { owner: Owner; scalars: unknown; offset: number | undefined } {
  const { bases, scalars, offset, ...others } = job ?? {};
  const owner = owners.get(bases as object);
  if (owner?.stored.group.session !== session) {
    throw badOption(
      `The bases of job ${position} must come from this engine's loadBases, loadTable or precompute.`,
    );
  }
  const [stray] = Object.keys(others);
  if (stray) throw badOption(`Job ${position} has "${stray}". A job takes bases, scalars and offset alone.`);
  owner.check();
  return { owner, scalars, offset: checkCallOptions({ offset }, "bases.msm").offset };
}

async function plan({ group, id, defaults }: Stored, options: AnyOptions, { signal }: Call): Promise<Plan> {
  const texts = await group.session.pool.all("plan", () => [id, tuningFor(defaults, options)], { signal });
  const plans: Plan[] = texts.map((text) => JSON.parse(text));
  const total = (field: "additions" | "bytes" | "tasks"): number => sum(plans.map((part) => part[field]));
  return { ...plans[0], additions: total("additions"), bytes: total("bytes"), tasks: total("tasks") };
}

async function precompute(
  source: Stored,
  maxBytes: number,
  options: AnyOptions,
  call: Call,
): Promise<Stored> {
  const { group, length } = source;
  const { pool } = group.session;
  const shards = options.shards ?? pool.shards.length;
  const threads = options.shards === undefined ? pool.info.threads / shards : 1;
  // A window or a split that suited the plain bases may not exist on the table.
  const tuning = { accumulator: source.defaults.tuning?.accumulator };
  const defaults = { ...withOptions(group, source.defaults, options), tuning };
  const shape = await pool
    .ask(
      "chooseTable",
      [group.index, length, Math.floor(maxBytes), shards, threads, { ...tuning, ...options.tuning }],
      {
        signal: call.signal,
      },
    )
    .catch((error) => {
      if (!hasCode(error, "OUT_OF_MEMORY")) throw error;
      throw outOfMemory(error.needed as number, maxBytes, "Raise maxBytes.");
    });
  return pool.withNewBases(async (id) => {
    await pool.all("startPrecompute", () => [source.id, id, shape], call);
    return { ...source, id, shape, defaults };
  });
}
