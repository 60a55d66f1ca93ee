import { hasCode, messageOf } from "../errors.ts";
import { checkBuild, type WorkerScript } from "../start/launch.ts";
import { TimeLimit } from "../start/limit.ts";
import type { EngineOptions, WorkerLike } from "../types.ts";
import { abortable, ignore } from "../util/abort.ts";
import { type Bytes, sum } from "../util/bytes.ts";
import { breathe } from "../util/pace.ts";
import type { PlainRequest } from "../worker/plain.ts";
import type { Call } from "./functions.ts";
import { Helper } from "./helper.ts";

export type AsyncCall = (...call: Parameters<Call>) => Promise<Bytes>;

export interface TeamPlan extends Pick<EngineOptions, "mode" | "timeoutMs"> {
  /** With none, all work is done on the caller's thread. */
  workers: number;
  script: WorkerScript;
  /** What gives a new worker its module and its setup. */
  induction: PlainRequest;
  local: Call;
  notes: string[];
}

/** The workers of `proveBlobs`. Each is started when there is first work for it, and replaced if it fails. */
export class Team {
  #plan: TeamPlan;
  #ending = new AbortController();
  #helpers = new Set<Helper>();
  #idle: Helper[] = [];
  #isInline: boolean;
  #vacancies: number;
  #waiting: (() => void)[] = [];
  #lastInlineCall: Promise<unknown> = Promise.resolve();

  constructor(plan: TeamPlan) {
    this.#plan = plan;
    this.#isInline = plan.workers === 0;
    this.#vacancies = Math.max(1, plan.workers);
  }

  get signal(): AbortSignal {
    return this.#ending.signal;
  }

  memoryUsed(): number {
    return sum([...this.#helpers].map((helper) => (helper.hasEnded ? 0 : helper.memoryUsed)));
  }

  /** Gives `work` an instance to itself, in its turn. After `signal` has aborted, no more of it runs. */
  async run<T>(signal: AbortSignal, work: (call: AsyncCall) => Promise<T>): Promise<T> {
    if (this.#vacancies-- <= 0) await new Promise<void>((resolve) => this.#waiting.push(resolve));
    let helper: Helper | undefined;
    try {
      signal.throwIfAborted();
      helper = await this.#findHelper();
      return await work(async (name, args) => {
        signal.throwIfAborted();
        if (helper) return (await helper.ask({ type: "plain", name, args })) as Bytes;
        return this.#callInline(signal, name, args);
      });
    } finally {
      if (helper) this.#idle.push(helper);
      this.#vacancies++;
      this.#waiting.shift()?.();
    }
  }

  async end(reason: unknown): Promise<void> {
    this.#ending.abort(reason);
    await Promise.all([...this.#helpers].map((helper) => helper.end(reason)));
  }

  /** One after another, so that the page can draw between any two. */
  #callInline(signal: AbortSignal, ...call: Parameters<Call>): Promise<Bytes> {
    const answer = this.#lastInlineCall.then(breathe).then(() => {
      signal.throwIfAborted();
      return this.#plan.local(...call);
    });
    this.#lastInlineCall = answer.catch(ignore);
    return answer;
  }

  async #findHelper(): Promise<Helper | undefined> {
    this.#idle = this.#idle.filter((helper) => !helper.hasEnded);
    if (this.#idle.length > 0 || this.#isInline) return this.#idle.pop();
    const { script, timeoutMs, mode = "auto", notes } = this.#plan;
    try {
      const hire = (signal: AbortSignal): Promise<Helper> =>
        script.launch(signal, (create) => this.#induct(create(), signal));
      return await new TimeLimit(timeoutMs).run(1, this.signal, (cause) => new Error(cause), hire);
    } catch (thrown) {
      this.signal.throwIfAborted();
      const error = script.failure(messageOf(hasCode(thrown, "WORKER_FAILED") ? thrown.cause : thrown));
      if (mode !== "auto") throw error;
      if (!this.#isInline) notes.push(`proveBlobs runs on the caller's thread. ${error.message}`);
      this.#isInline = true;
      return undefined;
    }
  }

  async #induct(worker: WorkerLike, signal: AbortSignal): Promise<Helper> {
    const helper = new Helper(worker);
    this.#helpers.add(helper);
    try {
      checkBuild(await abortable(helper.ask({ type: "run", id: 0, command: "build", args: [] }), signal));
      await abortable(helper.ask(this.#plan.induction), signal);
      return helper;
    } catch (error) {
      void helper.end(error);
      throw error;
    }
  }
}
