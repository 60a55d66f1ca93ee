import { compute } from "../compute.js";

/** Runs each job with the package imported straight from a URL, which may be of another origin. */
export default async function runAll(cases) {
  const reports = [];
  for (const { job, packageUrl } of cases) {
    const { createEngine } = await import(`${packageUrl}dist/browser/${job.curve}.js`);
    const { lastRun } = await import(`${packageUrl}dist/browser/testing.js`);
    reports.push(await compute({ createEngine, lastRun }, job));
  }
  return reports;
}
