/** The bytes of one file from a server, over as many connections as it takes. */
import { MsmError } from "../errors.ts";
import { requireGlobals } from "../platform/globals.ts";
import type { DownloadOptions } from "../types.ts";
import { abortable, ignore, onAbort, withTimeout } from "../util/abort.ts";
import { Fingerprint } from "./fingerprint.ts";
import { discard, isResponse, type Opened } from "./kinds.ts";
import { loadFailed, openResponse } from "./open.ts";
import { Ranges } from "./range.ts";
import { Reader } from "./reader.ts";

const DEFAULT_STALL_MS = 30_000;
export const DEFAULT_RETRIES = 3;
/** Before the second try in a row. It doubles with each further one. */
const PAUSE_MS = 1000;

export interface DownloadSettings extends DownloadOptions {
  signal?: AbortSignal | undefined;
  /** Whether a hash will show it if `Range` has brought other bytes. */
  isPinned?: boolean;
  avoidsRange?: boolean;
  /** Whether the browser must ask the server before it answers from its HTTP cache. */
  revalidates?: boolean;
  /** Hears each answer that has the whole file. */
  onResponse?: ((href: string, response: Response) => unknown) | undefined;
}

/** A `Response` is only timed, since its request cannot be repeated. */
export class Download implements Opened {
  size: number | undefined;
  announced: number | undefined;
  hasUsedRange = false;
  /** Whether it failed because the server now has another file. */
  hasChanged = false;
  /** Whether the browser may have answered from its HTTP cache, without asking the server. */
  mayBeStale = false;
  #source: URL | Response;
  #revalidates: boolean;
  #isPinned: boolean;
  #avoidsRange: boolean;
  #onResponse: DownloadSettings["onResponse"];
  #stallMs: number;
  #retries: number;
  #lifetime = new AbortController();
  #unsubscribe: () => void;
  #hangUp: () => void = ignore;
  #body: Pick<Opened, "next"> | undefined;
  #delivered = 0;
  #fingerprint = new Fingerprint();
  #ranges: Ranges | undefined;
  /** The file's length, as an answer to `Range` has told it. A server may send less than was asked for. */
  #promised = 0;
  #isOpen = false;
  /** Whether this try goes without `Range`, to learn if that or the network is at fault. */
  #doubtsRange = false;
  /** Tries since the last new byte. */
  #tries = 0;
  /** The wait that the last answer asked for. */
  #retryAfterMs = 0;

  constructor(source: URL | Response, settings: DownloadSettings) {
    this.#source = source;
    this.#isPinned = settings.isPinned ?? false;
    this.#avoidsRange = settings.avoidsRange ?? false;
    this.#revalidates = settings.revalidates ?? false;
    this.#onResponse = settings.onResponse;
    this.#stallMs = settings.stallMs ?? DEFAULT_STALL_MS;
    this.#retries = isResponse(source) ? 0 : (settings.retries ?? DEFAULT_RETRIES);
    this.#unsubscribe = onAbort(settings.signal, () => this.#end(settings.signal?.reason));
  }

  /** Resolves once the server has answered. */
  async open(): Promise<this> {
    await this.#persist(async () => {});
    return this;
  }

  next(): Promise<Uint8Array | undefined> {
    return this.#persist(async (body) => {
      const piece = await this.#timed(() => body.next());
      if (!piece && this.#delivered < this.#promised) throw new Error("the server sent only a part");
      if (!piece?.length) return piece;
      this.#delivered += piece.length;
      this.#tries = 0;
      if (this.#retries > 0) this.#fingerprint.add(piece);
      return piece;
    });
  }

  close(): void {
    this.#unsubscribe();
    this.#end(loadFailed(this.#source, "it has been closed"));
  }

  /** At the end: the bytes that came, unless a header vouches for their number. */
  get unvouchedLength(): number | undefined {
    return this.#retries > 0 && this.#delivered !== (this.#promised || this.announced)
      ? this.#delivered
      : undefined;
  }

  get #rangesNow(): Ranges | undefined {
    return this.#delivered === 0 || this.#avoidsRange || this.#doubtsRange ? undefined : this.#ranges;
  }

  #end(reason: unknown): void {
    this.#lifetime.abort(reason);
    this.#hangUp();
  }

  /** An `MsmError` is final. Any other failure is a drop. */
  async #persist<T>(step: (body: Pick<Opened, "next">) => Promise<T>): Promise<T> {
    const { signal } = this.#lifetime;
    for (;;) {
      try {
        this.#body ??= await this.#connect();
        return await step(this.#body);
      } catch (cause) {
        this.#hangUp();
        this.#body = undefined;
        signal.throwIfAborted();
        if (cause instanceof MsmError) throw cause;
        const isLast = this.#tries >= this.#retries;
        const wasBlindRange = this.#tries > 0 && this.#rangesNow?.isHidden === true;
        // The fault may be an encoding that we cannot see, or an older browser's preflight for Range.
        this.#doubtsRange = wasBlindRange && (this.#tries > 1 || isLast);
        if (this.#doubtsRange) continue;
        if (isLast) throw loadFailed(this.#source, cause);
        const wait = Math.max(this.#tries++ > 0 ? PAUSE_MS * 2 ** (this.#tries - 2) : 0, this.#retryAfterMs);
        this.#retryAfterMs = 0;
        if (wait > 0) await pause(Math.min(wait, this.#stallMs), signal);
      }
    }
  }

  async #connect(): Promise<Pick<Opened, "next">> {
    const start = this.#delivered;
    const ranges = this.#rangesNow;
    const response = await this.#request(ranges?.headersFrom(start));
    this.#avoidsRange ||= this.#doubtsRange && response.ok;
    const { ok, status } = response;
    const mayPass = status === 408 || status === 429 || (status >= 500 && status !== 501);
    const length = ranges?.lengthIfContinued(response, start);
    if (ranges && length === undefined && status !== 200 && !mayPass) {
      this.#hangUp();
      this.#avoidsRange = true;
      return this.#connect();
    }
    if (!ok && !mayPass) throw loadFailed(this.#source, `the server answered ${status}`);
    const body = await this.#timed(() => openResponse(response));
    const abortRequest = this.#hangUp;
    this.#hangUp = () => {
      body.close();
      abortRequest();
    };
    this.#promised = length ?? 0;
    if (length !== undefined) {
      this.hasUsedRange = true;
      return body;
    }
    const rest = await this.#passDelivered(body);
    if (!isResponse(this.#source)) this.#onResponse?.(this.#source.href, response);
    this.#ranges = Ranges.of(response, this.#isPinned);
    return rest;
  }

  async #request(headers: Record<string, string> = {}): Promise<Response> {
    const source = this.#source;
    if (isResponse(source)) return source;
    requireGlobals(["fetch"], "Pass the bytes in place of their URL.");
    const connection = new AbortController();
    this.#hangUp = () => connection.abort();
    const request = {
      headers,
      signal: connection.signal,
      ...(this.#revalidates && { cache: "no-cache" as const }),
    };
    const response = await this.#timed(() => fetch(source.href, request));
    this.mayBeStale = !this.#revalidates && mayComeFromCache(response);
    if (response.ok) return response;
    this.#retryAfterMs = retryAfterMs(response);
    discard(response);
    return response;
  }

  /** Reads a whole file again as far as it has been delivered. It must be what it was. */
  async #passDelivered(body: Opened): Promise<Pick<Opened, "next">> {
    if (!this.#isOpen) ({ size: this.size, announced: this.announced } = body);
    this.#isOpen = true;
    const reader = new Reader(body);
    const again = new Fingerprint();
    const isSameSize = this.announced === undefined || this.announced === body.announced;
    while (isSameSize && reader.position < this.#delivered) {
      const piece = await this.#timed(() => reader.next(this.#delivered - reader.position));
      if (!piece) break;
      again.add(piece);
    }
    if (isSameSize && again.value === this.#fingerprint.value) return reader;
    this.hasChanged = true;
    throw loadFailed(this.#source, "the server's file changed during the download");
  }

  #timed<T>(wait: () => Promise<T>): Promise<T> {
    const stalled = (): Error => new Error(`nothing came for ${this.#stallMs} ms (see stallMs)`);
    return withTimeout(this.#lifetime.signal, this.#stallMs, stalled, (signal) => abortable(wait(), signal));
  }
}

/** Only browsers have an HTTP cache, which may keep any answer that does not forbid it (RFC 9111, 4.2.2). */
const mayComeFromCache = ({ headers }: Response): boolean =>
  "location" in globalThis && !/no-(store|cache)/i.test(headers.get("cache-control") ?? "");

/** The header is a number of seconds or a date (RFC 9110, 10.2.3). */
function retryAfterMs({ headers }: Response): number {
  const value = headers.get("retry-after") ?? "";
  return 1000 * Number(value) || Date.parse(value) - Date.now() || 0;
}

async function pause(milliseconds: number, signal: AbortSignal): Promise<void> {
  await withTimeout(signal, milliseconds, ignore, (over) => abortable(new Promise(ignore), over)).catch(
    ignore,
  );
  signal.throwIfAborted();
}
