/**
 * Sizes the shards' parts of an MSM by their speeds. Each shard still owns an equal part of the bases, so
 * that memory fills evenly; a fast one borrows the end of a slow one's, and can give it up at any time.
 */
import type { Range } from "../pool/deal.ts";
import { sum } from "../util/bytes.ts";

/** The borrower runs a loan as an MSM of its own, and a shorter one would cost it far more a term. */
const SHORTEST_LOAN = 512;

/** A range of the owner's part, in the owner's indices. */
export interface Loan extends Range {
  owner: number;
  borrower: number;
}

/** `parts` are the bases that each shard owns, and `room` those that it can borrow. */
export function planLoans(
  parts: readonly number[],
  speeds: readonly number[],
  room: readonly number[],
): Loan[] {
  const fair = speeds.map((speed) => (sum(parts) * speed) / sum(speeds));
  const wanted = parts.map((part, shard) => Math.max(0, Math.min(fair[shard] - part, room[shard])));
  const surplus = parts.map((part, shard) => Math.max(0, part - fair[shard]));
  // Where room is short, every slow shard gives up the same fraction of its surplus.
  const fraction = sum(wanted) / sum(surplus);
  const loans: Loan[] = [];
  for (const [owner, part] of parts.entries()) {
    let start = part;
    for (const borrower of wanted.keys()) {
      const count = Math.floor(Math.min(wanted[borrower], fraction * surplus[owner] - (part - start)));
      if (!(count >= SHORTEST_LOAN)) continue;
      start -= count;
      wanted[borrower] -= count;
      loans.push({ owner, borrower, start, count });
    }
  }
  return loans;
}

/** How long the last shard takes, in terms on the fastest. */
export function timeWith(
  loans: readonly Loan[],
  parts: readonly number[],
  speeds: readonly number[],
): number {
  const terms = [...parts];
  for (const { owner, borrower, count } of loans) {
    terms[owner] -= count;
    terms[borrower] += count;
  }
  return Math.max(...terms.map((count, shard) => count / speeds[shard]));
}
