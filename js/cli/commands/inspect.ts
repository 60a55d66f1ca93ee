import type { Command } from "commander";
import { badFile } from "../../errors.ts";
import { readTableInfo } from "../../files/index.ts";
import { checkKey } from "../../groth16/check-key.ts";
import { SCALAR_BYTES } from "../../input/scalars.ts";
import { openPackedKey } from "../../keys/stored.ts";
import { CURVES, type Curve } from "../../manifest.ts";
import { chunksOf, type Section } from "../../source/file.ts";
import { readPointContainer, sectionLengths } from "../containers.ts";
import { engineOptionsOf, groupOf, withEngine } from "../engine.ts";
import { inFile } from "../failure.ts";
import { choice, defineCommand, type EngineFlags, option } from "../flags.ts";
import { type Input, openInput, refuseOtherKind } from "../input.ts";
import { Digest } from "../integrity.ts";
import { print } from "../print.ts";
import { progressBar } from "../progress.ts";
import { wtnsOf } from "../scalars.ts";

interface InspectFlags extends EngineFlags {
  check: boolean;
  curve?: Curve;
}

export function inspectCommand(): Command {
  const options = [
    option("--no-check", "read only the header of a table or packed key, without loading and hashing it"),
    choice("--curve <curve>", "the curve of halo2's params, where their points fit several", CURVES),
  ];
  return defineCommand(
    "inspect",
    "describe a table, packed key, zkey, ptau, wtns, KZG setup or halo2's params",
    options,
    ["srs.table", "circuit.zkey --json"],
  )
    .argument("<file>", "the file, gzipped or not; - is standard input")
    .action(inspect);
}

async function inspect(path: string, flags: InspectFlags): Promise<void> {
  const input = await openInput(path);
  const facts = await inFile(input.name, () => describe(input, flags));
  print(flags, { kind: input.kind, ...facts });
}

async function describe(input: Input, flags: InspectFlags): Promise<object> {
  if (input.kind === "table") return describeTable(input.content, flags);
  if (input.kind === "packed-key") return describePackedKey(input.content, flags);
  if (input.kind === "wtns") {
    const { scalars, ...header } = await wtnsOf(input);
    return { ...header, length: scalars.length / SCALAR_BYTES };
  }
  const container = await readPointContainer(input, flags.curve);
  if (!container) {
    await refuseOtherKind(input);
    throw badFile(
      "this is not a table, packed key, zkey, ptau, wtns, KZG setup or halo2's params; plain points and scalars have no header",
    );
  }
  const { points: _points, lagrange: _lagrange, ...header } = container;
  return { ...header, points: sectionLengths(container) };
}

async function describeTable(table: Section, flags: InspectFlags): Promise<object> {
  const info = await readTableInfo(table);
  if (!flags.check) return info;
  await withEngine(info.curve, flags, (engine) =>
    groupOf(engine, info.group).loadTable(table, { onProgress: progressBar("Checking") }),
  );
  return { ...info, integrity: await integrityOf(table) };
}

async function describePackedKey(key: Section, flags: InspectFlags): Promise<object> {
  const { version, header, isCompressed, hasCircuit, zkeySha256 } = await openPackedKey(key);
  const zkeyIntegrity = `sha256-${Buffer.from(zkeySha256).toString("base64")}`;
  const info = { version, ...header, isCompressed, hasCircuit, zkeyIntegrity };
  if (!flags.check) return info;
  await checkKey(key, { ...engineOptionsOf(flags), onProgress: progressBar("Checking") });
  return { ...info, integrity: await integrityOf(key) };
}

async function integrityOf(content: Section): Promise<string> {
  const digest = new Digest();
  for await (const chunk of chunksOf(content)) digest.update(chunk);
  return digest.integrity();
}
