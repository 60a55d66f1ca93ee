/** MSMs cut by their terms, into pieces that each run from start to end in one command. */
import { recordSize, SCALAR_BYTES, type Scalars } from "../input/scalars.ts";
import type { Job, Shard, Task } from "../jobs/job.ts";
import type { Deal, Range } from "../pool/deal.ts";
import { MIB, sum } from "../util/bytes.ts";
import { isRefusal } from "../wasm/surface.ts";
import type { Copies } from "./copies.ts";
import { costOf, countOf, inputOf, type Msm } from "./msm.ts";
import type { Outcome } from "./outcome.ts";

/** What one command carries, unless one piece alone is larger. They bound the memory of any number of MSMs. */
const MOST_PIECES = 256;
const MOST_BYTES = 2 * MIB;

export interface Piece {
  msm: Msm;
  /** The object that has its bases, and where in that they start. */
  id: number;
  offset: number;
  count: number;
  /** Left out, the piece is the whole MSM. */
  part?: Part;
}

/** The piece is among the terms that meet this owner's bases, from the one after `skipped` on. */
interface Part {
  owner: number;
  skipped: number;
}

export function whole(msm: Msm, id: number): Piece {
  return { msm, id, offset: msm.offset, count: countOf(msm) };
}

/** For each shard, its pieces of `msm`: what it owns and has not lent, and what it has borrowed. */
export function cutByShard(msm: Msm, deal: Deal, copies: Copies | undefined): Piece[][] {
  const terms = { start: msm.offset, count: countOf(msm) };
  const pieces: Piece[][] = Array.from({ length: deal.shards }, () => []);
  const add = (shard: number, id: number, owner: number, held: Range): void => {
    const owned = deal.localRange(owner, terms);
    const start = Math.max(owned.start, held.start);
    const count = Math.min(owned.start + owned.count, held.start + held.count) - start;
    if (count <= 0) return;
    pieces[shard].push({
      msm,
      id,
      offset: start - held.start,
      count,
      part: { owner, skipped: start - owned.start },
    });
  };
  const loans = copies?.loans ?? [];
  for (const owner of pieces.keys()) {
    const lent = loans.filter((loan) => loan.owner === owner).map(({ start }) => start);
    add(owner, msm.bases.id, owner, { start: 0, count: Math.min(msm.bases.length, ...lent) });
  }
  for (const [position, loan] of loans.entries())
    add(loan.borrower, (copies as Copies).ids[position], loan.owner, loan);
  return pieces;
}

/** Tasks for `pieces`, in order. Without `shards`, they get smaller towards the end, for any to take. */
export function tasksFor(
  job: Job,
  pieces: readonly Piece[],
  outcome: Outcome,
  shards?: number[],
): Task<void>[] {
  const { pool } = job.resources;
  const lastUses = new Map(pieces.map((piece) => [piece.msm.scalars, piece]));
  const cost = ({ msm, count }: Piece): number => costOf(msm, count);
  let costLeft = sum(pieces.map(cost));
  const tasks: Task<void>[] = [];
  for (let next = 0; next < pieces.length; ) {
    const batch = new Batch(pool.deal);
    const mostCost = shards ? Number.POSITIVE_INFINITY : costLeft / (3 * pool.shards.length);
    let total = 0;
    while (next < pieces.length && total <= mostCost && batch.accept(pieces[next]))
      total += cost(pieces[next++]);
    costLeft -= total;
    // Only one shard is sure to take its tasks in order, and never to run them again.
    const isLastUse = (scalars: Scalars): boolean =>
      pool.shards.length === 1 && batch.pieces.includes(lastUses.get(scalars) as Piece);
    tasks.push({ cost: total, shards, run: (shard) => batch.run(shard, outcome, isLastUse) });
  }
  return tasks;
}

/** The pieces of one command. */
class Batch {
  readonly pieces: Piece[] = [];
  #deal: Deal;
  /** The first piece that has each of the command's scalar inputs. */
  #inputs: Piece[] = [];
  #inputOf: number[] = [];
  #bytes = 0;

  constructor(deal: Deal) {
    this.#deal = deal;
  }

  /** Adds the piece, unless the batch is full. */
  accept(piece: Piece): boolean {
    const known = this.#inputs.findIndex((other) => haveSameScalars(piece, other));
    const bytes = known < 0 ? piece.count * SCALAR_BYTES : 0;
    const isFull =
      this.pieces.length === MOST_PIECES ||
      (this.#bytes > 0 && bytes > 0 && this.#bytes + bytes > MOST_BYTES);
    // A command names only its first bad scalar, and that of another piece could be the earlier one.
    if (isFull || this.pieces.at(-1)?.msm === piece.msm) return false;
    this.#bytes += bytes;
    this.#inputOf.push(known < 0 ? this.#inputs.push(piece) - 1 : known);
    this.pieces.push(piece);
    return true;
  }

  async run(shard: Shard, outcome: Outcome, isLastUse: (scalars: Scalars) => boolean): Promise<void> {
    if (outcome.hasFailedBefore(this.pieces[0].msm)) return;
    const inputs = this.#inputs.map((piece) =>
      inputOf(piece.msm.scalars, this.#recordsOf(piece, isLastUse(piece.msm.scalars)), shard.index),
    );
    const sums = this.pieces.map(({ msm, id, offset, part }, position) => ({
      bases: id,
      scalars: this.#inputOf[position],
      offset,
      output: part ? ("bigint" as const) : msm.output,
      tuning: msm.tuning,
    }));
    try {
      let records = await shard.run("startMsm", [inputs, sums]);
      for (const { msm, part } of this.pieces) records = records.subarray(outcome.add(msm, records, !part));
    } catch (thrown) {
      if (!isRefusal(thrown) || thrown.index === undefined) return outcome.fail(thrown);
      const piece = this.#inputs[thrown.input ?? 0];
      outcome.blame(piece.msm, this.#wholeIndex(piece, thrown.index), thrown);
    }
  }

  #recordsOf({ msm, count, part }: Piece, isLastUse: boolean): Uint8Array {
    const { bytes, isSpare } = msm.scalars;
    if (!part) return isSpare && isLastUse ? bytes : bytes.slice();
    const own = { start: this.#deal.heldBefore(part.owner, msm.offset) + part.skipped, count };
    return this.#deal.partOf(part.owner, bytes, recordSize(msm.scalars), msm.offset, own);
  }

  #wholeIndex({ msm, part }: Piece, index: number): number {
    if (!part) return index;
    const local = this.#deal.heldBefore(part.owner, msm.offset) + part.skipped + index;
    return this.#deal.wholeIndex(part.owner, local) - msm.offset;
  }
}

function haveSameScalars(a: Piece, b: Piece): boolean {
  if (a.msm.scalars !== b.msm.scalars || a.count !== b.count) return false;
  if (!a.part || !b.part) return a.part === b.part;
  return a.msm.offset === b.msm.offset && a.part.owner === b.part.owner && a.part.skipped === b.part.skipped;
}
