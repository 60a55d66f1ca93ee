import { afterAll, beforeAll, describe, test } from "vitest";
import { full } from "../support/environment.ts";
import { projectWithTarball } from "./project.ts";
import { endSnarkjs } from "./proofs.ts";
import { expectNamesMissingFile, expectProves, withNcc, withNft, withWebpack } from "./servers.ts";

// esbuild needs no install, so runtimes.test.ts has it in the quick run.
describe.runIf(full)("a server that is moved to an empty folder", () => {
  let project;
  beforeAll(async () => {
    project = await projectWithTarball("server-app");
  });
  afterAll(() => project?.remove());
  afterAll(endSnarkjs);

  test.for([
    ["@vercel/nft", "server.mjs", withNft],
    ["@vercel/nft", "server.cjs", withNft],
    ["webpack", "server.mjs", withWebpack],
  ])("proves after %s has taken %s", ([, entry, build]) =>
    expectProves(project, (folder) => build(project, folder, `server/${entry}`)),
  );

  test.for([
    // It copies the wasm as text for an ES module, and not at all for CommonJS.
    ["ncc", "server.mjs", withNcc],
    ["ncc", "server.cjs", withNcc],
    ["webpack", "server.cjs", withWebpack],
  ])("names what it lacks after %s has taken %s", ([, entry, build]) =>
    expectNamesMissingFile(project, (folder) => build(project, folder, `server/${entry}`)),
  );
});
