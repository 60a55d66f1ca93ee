/** snarkjs's `zKey.exportVerificationKey`. */
import { createBases, NO_TABLE } from "../algebra/bases.ts";
import { pairingOf } from "../algebra/points.ts";
import { badFile, hasCode, MsmError } from "../errors.ts";
import { pointSizes } from "../files/moduli.ts";
import { Engines } from "../groth16/engines.ts";
import { coordinatesIn, verificationKeyJson } from "../groth16/json.ts";
import { captureSettings, engineOptionsIn } from "../groth16/options.ts";
import { type Groth16Options, optionsOf } from "../groth16/snarkjs.ts";
import type { KeySource, VerificationKey } from "../groth16/types.ts";
import { type KeyRecords, loadVerifyingKey } from "../groth16/verifying-key.ts";
import type { Job } from "../jobs/job.ts";
import { arrive } from "../keys/arriving.ts";
import type { KeyFile, KeyHeader } from "../keys/key-file.ts";
import { survey } from "../keys/stored.ts";
import type { SnarkjsCurve } from "../manifest.ts";
import { adoptSnarkjsFile } from "../source/snarkjs.ts";
import { readTrusted, type TrustedFile } from "../source/trusted.ts";
import type { SnarkjsFile } from "../types.ts";
import { withController } from "../util/abort.ts";
import { unsupported } from "./unsupported.ts";

/** As snarkjs exports it. Its points are checked. */
export async function exportVerificationKey(
  zkey: KeySource | SnarkjsFile,
  logger?: unknown,
  options?: Groth16Options,
): Promise<VerificationKey & { vk_alphabeta_12: string[][][] }> {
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
      return await runner.run({ signal }, async (job) => {
        const key = await loadVerifyingKey(job, records, "snarkjs");
        const { IC, ...points } = verificationKeyJson(key, header.curve);
        return { ...points, vk_alphabeta_12: await alphaBeta(job, key, header.curve), IC };
      });
    } catch (error) {
      const isOtherProtocol = hasCode(error, "BAD_FILE") && error.message.includes("not for Groth16");
      throw isOtherProtocol ? unsupported("verification keys of PLONK and FFLONK") : error;
    } finally {
      await engines.end(new MsmError("DISPOSED", "The key has been exported."));
    }
  });
}

/** e(alpha, beta). snarkjs's verifier ignores it, but many parsers of its keys require it. */
async function alphaBeta(job: Job, { g1, g2 }: KeyRecords, curve: SnarkjsCurve): Promise<string[][][]> {
  const { pool } = job.resources;
  const loadFirst = async (records: Uint8Array, group: number): Promise<number> => {
    const id = await createBases(job, group, NO_TABLE, 1);
    await pool.ask("startAppend", [id, records.slice(0, pointSizes(curve).g1 << group), "bigint", "none"]);
    await pool.ask("startFinish", [id, "none"]);
    return id;
  };
  const ids = [await loadFirst(g1, 0), await loadFirst(g2, 1)];
  const coordinates = coordinatesIn(await pairingOf(job, ids, job.report), curve).map(String);
  return [0, 6].map((half) => [0, 2, 4].map((at) => coordinates.slice(half + at, half + at + 2)));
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
