/**
 * How long tasks take on threads of the given speeds, when each thread takes the next task as it finishes one. A
 * task of 1 ms takes a thread of speed 0.5 two.
 */
export function makespan(taskMs: number[], speeds: number[]): number {
  const busyUntil = speeds.map(() => 0);
  for (const ms of taskMs) {
    const thread = busyUntil.indexOf(Math.min(...busyUntil));
    busyUntil[thread] += ms / speeds[thread];
  }
  return Math.max(...busyUntil);
}
