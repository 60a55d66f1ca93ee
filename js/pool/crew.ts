import { waitAtMost } from "../util/abort.ts";
import type { Connect } from "./link.ts";
import { Remote } from "./remote.ts";

/** Many slices: only a coordinator that waits for a dead thread takes this long to answer. */
const FAREWELL_LIMIT_MS = 1000;

/** Workers that live and die together: after a trap in one, the others could wait for it for ever. */
export class Crew {
  /** What must be done between closing the members and terminating them. */
  beforeEnd: (() => Promise<unknown>) | undefined;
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
      this.#ended = this.#dismiss(this.#members.splice(0), reason);
      this.#ending.abort(reason);
    }
    await this.#ended;
  }

  async #dismiss(members: Remote[], reason: unknown): Promise<void> {
    for (const member of members) member.close(reason);
    if (this.beforeEnd) await waitAtMost(FAREWELL_LIMIT_MS, this.beforeEnd());
    await Promise.all(members.map((member) => member.terminate()));
  }
}
