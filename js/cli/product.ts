// A binary file that a command makes for an app to load.

import { badOption } from "../errors.ts";
import { Digest } from "./integrity.ts";
import { prepareOutputs } from "./output.ts";
import { print } from "./print.ts";
import { STANDARD_STREAM } from "./streams.ts";
import type { Valuable } from "./valuable.ts";

type Chunks = Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

/** As `prepareOutputs`. The result writes the file, and prints the facts with its size and `integrity`. */
export async function prepareProduct(
  kind: Valuable,
  flags: { out: string; json?: boolean },
  inputs: string[],
): Promise<(chunks: Chunks, facts?: object) => Promise<void>> {
  const isPiped = flags.out === STANDARD_STREAM;
  if (isPiped && (flags.json || process.stdout.isTTY)) {
    throw badOption(
      `${kind} cannot go to a terminal, or share standard output with --json; give --out a file`,
    );
  }
  const write = await prepareOutputs([{ path: flags.out, mayReplace: (found) => found === kind }], inputs);
  return async (chunks, facts) => {
    const digest = new Digest();
    await write(digest.passing(chunks));
    if (!isPiped)
      print(flags, { file: flags.out, ...facts, bytes: digest.bytes, integrity: digest.integrity() });
  };
}
