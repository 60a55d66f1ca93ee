import type { Runner } from "../circom/runner.ts";
import { hasCode, MsmError, messageOf } from "../errors.ts";
import { platform } from "../platform/current.browser.ts";
import { Crew } from "../pool/crew.ts";
import { type Connect, connectLocal, connectWorker } from "../pool/link.ts";
import type { Remote } from "../pool/remote.ts";
import type { Assets } from "../start/assets.ts";
import { checkBuild, WorkerScript } from "../start/launch.ts";
import { TimeLimit } from "../start/limit.ts";
import type { EngineOptions } from "../types.ts";
import { ignore, onAbort } from "../util/abort.ts";
import { serveCircuit } from "../worker/circuit-server.ts";
import type { CircuitRequest } from "../worker/protocol.ts";

/** The way to one runner, as a crew of one. Only the worker's end stops a circuit, so an abort ends the crew. */
export class Channel {
  onLog: (piece: string) => void = ignore;
  memoryUsed = 0;
  readonly crew = new Crew();
  readonly remote: Remote;

  constructor(connect: Connect) {
    this.remote = this.crew.hire(connect);
  }

  async ask<C extends CircuitRequest["command"]>(
    command: C,
    args: Parameters<Runner[C]>,
    signal: AbortSignal,
  ): Promise<Awaited<ReturnType<Runner[C]>>> {
    const unsubscribe = onAbort(signal, () => this.crew.end(signal.reason));
    try {
      return (await this.remote.askCircuit(command, args, (news) => {
        if ("piece" in news) this.onLog(news.piece);
        else this.memoryUsed = news.memoryUsed;
      })) as never;
    } catch (error) {
      if (signal.aborted || !hasCode(error, "WORKER_FAILED")) throw error;
      // Unlike an engine's worker, it is replaced.
      throw new MsmError("WORKER_FAILED", `The circuit's worker failed: ${error.cause}.`, {
        cause: error.cause,
      });
    } finally {
      unsubscribe();
    }
  }
}

export type OpenChannel = (signal: AbortSignal) => Promise<Channel>;

/** As for an engine, `"auto"` falls back to the caller's thread, and then stays there. */
export function channelOpener(assets: Pick<Assets, "worker">, options: EngineOptions): OpenChannel {
  const { mode = "auto", createWorker, timeoutMs } = options;
  const script = new WorkerScript(assets, options);
  let isInline = mode === "inline" || (mode === "auto" && !createWorker && !platform.hasWorkers());
  return async (signal) => {
    if (isInline) return new Channel(connectLocal(serveCircuit));
    try {
      const launch = (bounded: AbortSignal): Promise<Channel> =>
        script.launch(bounded, (create) => greet(new Channel(connectWorker(create)), bounded));
      return await new TimeLimit(timeoutMs).run(mode === "auto" ? 1 / 2 : 1, signal, Error, launch);
    } catch (error) {
      signal.throwIfAborted();
      if (mode !== "auto")
        throw script.failure(messageOf(hasCode(error, "WORKER_FAILED") ? error.cause : error));
      isInline = true;
      return new Channel(connectLocal(serveCircuit));
    }
  };
}

async function greet(channel: Channel, signal: AbortSignal): Promise<Channel> {
  try {
    checkBuild(await channel.remote.run("build", [], { signal }));
    return channel;
  } catch (error) {
    void channel.crew.end(error);
    throw error;
  }
}
