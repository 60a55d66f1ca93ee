/** When the rest of a download may be asked for by itself (RFC 9110, sections 13.1.5, 14.4 and 15.3.7). */
import { announcedBy } from "./open.ts";

/** Asks for the rest of the file that one answer began. */
export class Ranges {
  /** Another origin hides `Content-Encoding`, `Content-Range` and `ETag`, unless it chooses not to. */
  readonly isHidden: boolean;
  #validator: string | undefined;
  #length: number | undefined;

  private constructor(first: Response) {
    const tag = first.headers.get("etag");
    this.isHidden = first.type === "cors";
    // If-Range takes no weak tag, and across origins it needs a preflight.
    this.#validator = tag?.startsWith('"') && !this.isHidden ? tag : undefined;
    this.#length = announcedBy(first);
  }

  /** `undefined` unless a strong validator or a hash will show that the rest is of the same bytes. */
  static of(first: Response, isPinned: boolean): Ranges | undefined {
    if (!first.headers || first.headers.has("content-encoding")) return undefined;
    const ranges = new Ranges(first);
    return isPinned || ranges.#validator ? ranges : undefined;
  }

  headersFrom(start: number): Record<string, string> {
    return { Range: `bytes=${start}-`, ...(this.#validator && { "If-Range": this.#validator }) };
  }

  /** The file's length, if `answer` goes on with it at `start`. Some servers overlook `If-Range`. */
  lengthIfContinued(answer: Response, start: number): number | undefined {
    const { status, headers } = answer;
    if (status !== 206 || headers.has("content-encoding")) return undefined;
    if (this.#validator && headers.get("etag") !== this.#validator) return undefined;
    const range = headers.get("content-range");
    const [from, length] =
      range === null && this.isHidden
        ? [start, start + Number(announcedBy(answer))]
        : (/^bytes (\d+)-\d+\/(\d+)$/i.exec(range ?? "") ?? []).slice(1).map(Number);
    return from === start && length === (this.#length ?? length) ? length : undefined;
  }
}
