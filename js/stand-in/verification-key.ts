/** snarkjs's `zKey.exportVerificationKey`. */
import { badFile, hasCode, MsmError } from "../errors.ts";
import { Engines } from "../groth16/engines.ts";
import { verificationKeyJson } from "../groth16/json.ts";
import { captureSettings, engineOptionsIn } from "../groth16/options.ts";
import { type Groth16Options, optionsOf } from "../groth16/snarkjs.ts";
import type { KeySource, VerificationKey } from "../groth16/types.ts";
import { type KeyRecords, loadVerifyingKey } from "../groth16/verifying-key.ts";
import type { KeyFile, KeyHeader } from "../keys/key-file.ts";
import { arrive, survey } from "../keys/open.ts";
import { adoptSnarkjsFile } from "../source/snarkjs.ts";
import { readTrusted, type TrustedFile } from "../source/trusted.ts";
import type { SnarkjsFile } from "../types.ts";
import { withController } from "../util/abort.ts";
import { unsupported } from "./unsupported.ts";

/** As snarkjs exports it, without `vk_alphabeta_12`. Its points are checked. */
export async function exportVerificationKey(
  zkey: KeySource | SnarkjsFile,
  logger?: unknown,
  options?: Groth16Options,
): Promise<VerificationKey> {
  const source = adoptSnarkjsFile(zkey);
  const settings = captureSettings(optionsOf(logger, options), "zKey.exportVerificationKey");
  const { integrity, cache, stallMs, retries } = settings;
  return withController([settings.signal], async ({ signal }) => {
    // Workers would take longer to start than the work takes.
    const engines = new Engines({ ...engineOptionsIn(settings), mode: "inline", threads: undefined, signal });
    try {
      const reading = {
        name: "The key",
        integrity,
        cache,
        stallMs,
        retries,
        signal,
        newHash: engines.newHash,
      };
      const { header, records } = await readTrusted(source, reading, findRecords);
      const runner = await engines.forKey(header);
      const key = await runner.run({ signal }, (job) => loadVerifyingKey(job, records, "snarkjs"));
      return verificationKeyJson(key, header.curve);
    } catch (error) {
      const isOtherProtocol = hasCode(error, "BAD_FILE") && error.message.includes("not for Groth16");
      throw isOtherProtocol ? unsupported("verification keys of PLONK and FFLONK") : error;
    } finally {
      await engines.end(new MsmError("DISPOSED", "The key has been exported."));
    }
  });
}

async function findRecords(file: TrustedFile): Promise<{ header: KeyHeader; records: KeyRecords }> {
  const arrival = await arrive(file);
  if (arrival.header) return recordsIn(arrival.readOn());
  const { content, close } = await arrival.store();
  try {
    return await recordsIn(await (await survey(content, file.signal)).read(file.signal));
  } finally {
    await close();
  }
}

async function recordsIn({ header, sections }: KeyFile): Promise<{ header: KeyHeader; records: KeyRecords }> {
  for await (const section of sections) {
    if (section.name === "verificationKey") return { header, records: section };
    if ("runs" in section) for await (const _ of section.runs);
  }
  throw badFile("The key has no verification key");
}
