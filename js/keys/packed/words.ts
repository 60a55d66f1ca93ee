/** Loops over the few words of a record, at any alignment. `set` and `subarray` would cost several times more. */

export function copyWords(from: DataView, start: number, to: DataView, at: number, bytes: number): void {
  for (let i = 0; i < bytes; i += 4) to.setInt32(at + i, from.getInt32(start + i, true), true);
}

export function isZero(view: DataView, start: number, bytes: number): boolean {
  for (let i = 0; i < bytes; i += 4) if (view.getInt32(start + i) !== 0) return false;
  return true;
}
