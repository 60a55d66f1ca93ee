import { expect } from "vitest";

// vitest's own comparison takes seconds for a megabyte.
expect.addEqualityTesters([
  (a, b) =>
    a instanceof Uint8Array && a.constructor === b?.constructor ? Buffer.compare(a, b) === 0 : undefined,
]);
