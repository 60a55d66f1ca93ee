import { createHash } from "node:crypto";

/** The size and hash of a file. */
export class Digest {
  readonly #hash = createHash("sha256");
  bytes = 0;

  update(chunk: Uint8Array): void {
    this.#hash.update(chunk);
    this.bytes += chunk.length;
  }

  async *passing(chunks: Iterable<Uint8Array> | AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
    for await (const chunk of chunks) {
      this.update(chunk);
      yield chunk;
    }
  }

  /** The value for the `integrity` option. */
  integrity(): string {
    return `sha256-${this.#hash.digest("base64")}`;
  }
}
