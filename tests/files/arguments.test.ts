// What the file readers do with their arguments before they return.
import { createReadStream, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import * as readers from "msm-wasm/files";
import { expect, test } from "vitest";
import { bytesOf } from "../../js/source/file.ts";
import { adopt } from "../../js/source/kinds.ts";
import { adoptSnarkjsFile } from "../../js/source/snarkjs.ts";
import { serve } from "../../tooling/server.ts";
import { scratchFolder } from "../cli/harness.ts";
import { expectRefusal } from "../engine/support.ts";
import { le, orderOf, wtns, zkey } from "./samples.ts";

const folder = scratchFolder();
const closing = (stream) => new Promise((resolve) => stream.on("close", resolve));

test("a witness is captured at the call, and the caller's bytes are not wiped", async () => {
  const bytes = wtns(orderOf("bn254"), [1, 258]);
  const reading = readers.readWtns(bytes);
  bytes.fill(7);
  expect(Buffer.from((await reading).scalars)).toEqual(Buffer.concat([le(1, 32), le(258, 32)]));
  expect(bytes.every((byte) => byte === 7)).toBe(true);
});

test("a URL and the options are captured at the call", async () => {
  const bytes = wtns(orderOf("bn254"), [1]);
  await using server = await serve({ routes: { "/file": bytes } });
  writeFileSync(join(folder, "file"), bytes);
  for (const url of [new URL("/file", server.origin), pathToFileURL(join(folder, "file"))]) {
    const options = {};
    const reading = readers.readWtns(url, options);
    url.pathname = "/another";
    options.signal = AbortSignal.abort();
    expect((await reading).scalars).toHaveLength(32);
  }
});

// An error that nobody listens to would fail the run.
test.each(Object.entries(readers))(
  "a stream that fails after %s has refused its options ends nothing",
  async (_, read) => {
    const stream = createReadStream(join(folder, "absent"));
    await expectRefusal(read(stream, { curve: "none" }), "BAD_OPTION");
    await closing(stream);
    expect(stream.errored).toMatchObject({ code: "ENOENT" });
  },
);

test("an adopted list is a copy, whose streams may fail before their turn", async () => {
  const given = [new URL("https://example.invalid/a"), createReadStream(join(folder, "absent"))];
  const [url, stream] = adopt(given);
  given[0].pathname = "/b";
  await closing(stream);
  expect(url.href).toBe("https://example.invalid/a");
  await expectRefusal(readers.readZkey(stream), "LOAD_FAILED", /ENOENT/);
});

test("snarkjs's ways to name a file become sources", async () => {
  const key = new Uint8Array(zkey());
  const pages = () => ({ type: "bigMem", data: [key.slice(0, 100), key.slice(100)] });
  expect(adoptSnarkjsFile({ type: "mem", data: key })).toBe(key);
  expect(adoptSnarkjsFile({ type: "file", fileName: "a.zkey" })).toBe("a.zkey");
  expect(await bytesOf(adoptSnarkjsFile(pages()))).toEqual(key);
  const file = pages();
  const copy = adoptSnarkjsFile(file, { isCopied: true });
  file.data[0].fill(0);
  expect(copy).toEqual(key);
  await expectRefusal(readers.readZkey(adoptSnarkjsFile({ type: "bigMem", data: ["a.zkey"] })), "BAD_OPTION");
});
