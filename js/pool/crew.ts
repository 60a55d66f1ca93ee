import type { Connect } from "./link.ts";
import { Remote } from "./remote.ts";

/** Workers that live and die together: after a trap in one, the others could wait for it for ever. */
export class Crew {
  #members: Remote[] = [];
  #ending = new AbortController();
  #ended: Promise<unknown> | undefined;

  /** Aborts with the error that ended the crew. */
  get signal(): AbortSignal {
    return this.#ending.signal;
  }

  hire(connect: Connect): Remote {
    this.signal.throwIfAborted();
    const member = new Remote(connect, (error) => void this.end(error));
    this.#members.push(member);
    return member;
  }

  /** Rejects all that is pending with `reason`, and resolves when the workers are gone. */
  async end(reason: unknown): Promise<void> {
    if (!this.signal.aborted) {
      this.#ended = Promise.all(this.#members.splice(0).map((member) => member.close(reason)));
      this.#ending.abort(reason);
    }
    await this.#ended;
  }
}
