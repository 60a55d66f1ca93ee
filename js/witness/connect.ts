import { hasCode, messageOf } from "../errors.ts";
import { platform } from "../platform/current.browser.ts";
import type { Assets } from "../start/assets.ts";
import { checkBuild, WorkerScript } from "../start/launch.ts";
import { TimeLimit } from "../start/limit.ts";
import type { EngineOptions, WorkerLike } from "../types.ts";
import { Channel } from "./channel.ts";

export type Connect = (signal: AbortSignal) => Promise<Channel>;

/** As for an engine, `"auto"` falls back to the caller's thread, and then stays there. */
export function connector(assets: Pick<Assets, "worker">, options: EngineOptions): Connect {
  const { mode = "auto", createWorker, timeoutMs } = options;
  const script = new WorkerScript(assets, options);
  let isInline = mode === "inline" || (mode === "auto" && !createWorker && !platform.hasWorkers());
  return async (signal) => {
    if (isInline) return new Channel();
    try {
      const launch = (bounded: AbortSignal): Promise<Channel> =>
        script.launch(bounded, (create) => startWorker(create, bounded));
      return await new TimeLimit(timeoutMs).run(mode === "auto" ? 1 / 2 : 1, signal, Error, launch);
    } catch (error) {
      signal.throwIfAborted();
      if (mode !== "auto")
        throw script.failure(messageOf(hasCode(error, "WORKER_FAILED") ? error.cause : error));
      isInline = true;
      return new Channel();
    }
  };
}

async function startWorker(create: () => WorkerLike, signal: AbortSignal): Promise<Channel> {
  const channel = new Channel(create());
  try {
    checkBuild(await channel.greet(signal));
    return channel;
  } catch (error) {
    void channel.close(error);
    throw error;
  }
}
