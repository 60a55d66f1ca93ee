import { json } from "node:stream/consumers";
import { type BrowserName, openBrowser } from "./browsers.ts";
import { type ServerOptions, serve } from "./server.ts";

export interface BrowserRun extends ServerOptions {
  /** URL path of a module whose default export is `async (argument, log) => result`. All three are JSON. */
  module: string;
  argument?: unknown;
  /** Receives what the module passes to `log`. */
  onLog?(message: unknown): void;
  /** An import map for the page. */
  imports?: Record<string, string>;
  /** How long the page idles before it loads the module. */
  delayMs?: number;
  timeoutMs?: number;
  /** Another build of the browser than the machine's own. */
  program?: string;
}

type Report = { log: unknown } | { result: unknown } | { error: string };

const PAGE_SCRIPT = `
const report = (body) => fetch("/harness/report", { method: "POST", body: JSON.stringify(body) });
try {
  const { module, argument, delayMs } = await (await fetch("/harness/job.json")).json();
  await new Promise((resolve) => setTimeout(resolve, delayMs));
  const { default: run } = await import(module);
  await report({ result: (await run(argument, (log) => report({ log }))) ?? null });
} catch (error) {
  await report({ error: [error, error?.stack].join("\\n") });
}`;

/** Runs a module in a page of a stock browser, which reports back over HTTP. */
export async function runInBrowser<Result>(name: BrowserName, run: BrowserRun): Promise<Result> {
  const { module, argument, onLog, imports = {}, delayMs = 0, timeoutMs = 240_000 } = run;
  const { promise: outcome, resolve, reject } = Promise.withResolvers<Result>();
  const importMap = JSON.stringify({ imports }).replaceAll("<", "\\u003c");
  const server = await serve({
    ...run,
    routes: {
      ...run.routes,
      "/harness/": `<!doctype html><script type="importmap">${importMap}</script>
        <script type="module" src="page.js"></script>`,
      "/harness/page.js": PAGE_SCRIPT,
      "/harness/job.json": JSON.stringify({ module, argument, delayMs }),
      "/harness/report": async (request, response) => {
        const report = (await json(request).catch((error) => ({ error: String(error) }))) as Report;
        response.end();
        if ("error" in report) reject(new Error(`In ${name}: ${report.error}`));
        else if ("result" in report) resolve(report.result as Result);
        else onLog?.(report.log);
      },
    },
  });

  const timer = setTimeout(reject, timeoutMs, new Error(`No report from ${name} within ${timeoutMs} ms`));
  try {
    const browser = openBrowser(name, `${server.origin}/harness/`, {
      sharedMemory: run.isolated,
      program: run.program,
    });
    browser.exited.then((log) => reject(new Error(`${name} exited before it reported:\n${log}`)));
    return await outcome.finally(browser.close);
  } finally {
    clearTimeout(timer);
    await server.close();
  }
}
