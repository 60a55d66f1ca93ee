/** MSMs as the tasks of a job. */
import { hasCode } from "../errors.ts";
import type { Job } from "../jobs/job.ts";
import { sum } from "../util/bytes.ts";
import { type Report, split } from "../util/progress.ts";
import { isRefusal } from "../wasm/surface.ts";
import { copiesOf, makeCopies } from "./copies.ts";
import { runDealt } from "./dealt.ts";
import { costOf, countOf, type Held, type Msm } from "./msm.ts";
import { Outcome } from "./outcome.ts";
import { cutByShard, type Piece, tasksFor, whole } from "./pieces.ts";

/** With fewer terms, an MSM is over before copies, or the messages of a queue, have paid for themselves. */
export const TERMS_WORTH_A_COPY = 4096;

/** The sum of each MSM, in its `output` format. */
export async function runMsms(job: Job, msms: readonly Msm[], report: Report): Promise<Uint8Array[]> {
  const { pool, cache } = job.resources;
  if (pool.shards.length === 1) {
    const outcome = new Outcome(job, msms);
    const pieces = msms.map((msm) => whole(msm, msm.bases.id));
    await Promise.all(job.submit(tasksFor(job, pieces, outcome, [0]), report));
    return outcome.sums();
  }
  try {
    for (const bases of worthCopying(msms)) await makeCopies(job, bases);
    return await runSharded(job, msms, report);
  } catch (thrown) {
    // The copies may have taken the room, or been dropped by a job that needed it.
    const codes = ["OUT_OF_MEMORY", "DISPOSED"] as const;
    if (!hasCode(thrown, ...codes) && !(isRefusal(thrown) && codes.some((code) => code === thrown.code)))
      throw thrown;
    cache.clear();
    return runSharded(job, msms, report);
  }
}

function worthCopying(msms: readonly Msm[]): Held[] {
  const uses = new Map<number, { bases: Held; terms: number }>();
  for (const msm of msms) {
    uses.set(msm.bases.id, { bases: msm.bases, terms: countOf(msm) + (uses.get(msm.bases.id)?.terms ?? 0) });
  }
  // Copying a base takes about a thirtieth of the time of a term, so a short prefix does not call for it.
  const isWorthIt = ({ bases, terms }: { bases: Held; terms: number }): boolean =>
    terms >= Math.max(TERMS_WORTH_A_COPY, bases.length / 8);
  return [...uses.values()].filter(isWorthIt).map(({ bases }) => bases);
}

/**
 * With copies, any shard can take a task: a whole MSM where there are many, and else some windows of one.
 * Without them, each shard sums the terms whose bases it has.
 */
async function runSharded(job: Job, msms: readonly Msm[], report: Report): Promise<Uint8Array[]> {
  const { deal } = job.resources.pool;
  const outcome = new Outcome(job, msms);
  const cost = (msm: Msm): number => costOf(msm, countOf(msm));
  const total = sum(msms.map(cost));
  const dealt: { msm: Msm; copy: number }[] = [];
  const wholes: Piece[] = [];
  const parts: Piece[][] = Array.from({ length: deal.shards }, () => []);
  for (const msm of msms) {
    const copies = copiesOf(job, msm.bases);
    const copy = copies && !copies.loans ? copies.ids[0] : undefined;
    if (copy !== undefined && cost(msm) <= total / (4 * deal.shards)) wholes.push(whole(msm, copy));
    else if (copy !== undefined && countOf(msm) >= TERMS_WORTH_A_COPY) dealt.push({ msm, copy });
    else for (const [shard, pieces] of cutByShard(msm, deal, copies).entries()) parts[shard].push(...pieces);
  }

  // In turn by shard, so that none has its tasks all at the back of the queue.
  const lists = parts.map((pieces, shard) => tasksFor(job, pieces, outcome, [shard]));
  const rounds = Array.from({ length: Math.max(...lists.map((tasks) => tasks.length)) }, (_, round) => round);
  const tasks = [
    ...rounds.flatMap((round) => lists.flatMap((list) => list[round] ?? [])),
    ...tasksFor(job, wholes, outcome),
  ];
  const [reportPieces, ...reports] = split(report, [
    sum(tasks.map((task) => task.cost)) + 1,
    ...dealt.map(({ msm }) => cost(msm)),
  ]);
  await Promise.all([
    ...job.submit(tasks, reportPieces),
    ...dealt.map(({ msm, copy }, position) => runDealt(job, msm, copy, outcome, reports[position])),
  ]);
  return outcome.sums();
}
