import type { Command } from "commander";
import { messageOf } from "../../errors.ts";
import { detectFeatures } from "../../index.ts";
import { BACKENDS, CURVES } from "../../manifest.ts";
import { generateInstance } from "../../testing/index.ts";
import type { Curve, Group } from "../../types.ts";
import { withEngine } from "../engine.ts";
import { curveOption, defineCommand, type EngineFlags } from "../flags.ts";
import { pointText, print } from "../print.ts";
import { progressBar } from "../progress.ts";

interface SelftestFlags extends EngineFlags {
  curve?: Curve;
}

type Backend = EngineFlags["backend"];

interface Check {
  curve: Curve;
  backend: Backend;
  passed: boolean;
  error?: string;
}

/** Not a multiple of any number of lanes. */
const POINTS = 257;
const TABLE_BYTES = 2 ** 20;

export function selftestCommand(): Command {
  const summary = "check every curve and backend on this machine against known sums";
  return defineCommand("selftest", summary, [curveOption()], ["", "--curve bn254 --mode sharded"]).action(
    selftest,
  );
}

async function selftest(flags: SelftestFlags): Promise<void> {
  const curves = flags.curve ? [flags.curve] : CURVES;
  const backends = flags.backend ? [flags.backend] : await usableBackends(flags);
  const checks: Check[] = [];
  for (const curve of curves) {
    for (const backend of backends) {
      progressBar("Checking")?.(checks.length / (curves.length * backends.length));
      checks.push(await check(curve, { ...flags, backend }));
    }
  }
  const passed = checks.every((each) => each.passed);
  const lines = checks.map(
    ({ curve, backend, error }) =>
      `${curve.padEnd(9)}  ${backend?.padEnd(8)}  ${error ? `FAILED: ${error}` : "ok"}`,
  );
  print(flags, { passed, checks }, lines.join("\n"));
  if (!passed) process.exitCode = 1;
}

async function usableBackends({ mode }: EngineFlags): Promise<Backend[]> {
  const usable = { ...(await detectFeatures()), portable: mode !== "shared" };
  return BACKENDS.filter((backend) => usable[backend]);
}

async function check(curve: Curve, flags: EngineFlags): Promise<Check> {
  const { backend } = flags;
  try {
    await withEngine(curve, flags, async ({ g1, g2 }) => {
      await checkGroup("g1", g1);
      if (g2) await checkGroup("g2", g2);
    });
    return { curve, backend, passed: true };
  } catch (error) {
    return { curve, backend, passed: false, error: messageOf(error) };
  }
}

async function checkGroup(name: string, group: Group): Promise<void> {
  const format = "arkworks";
  const { points, scalars, expected } = await generateInstance(group, { n: POINTS, format });
  const bases = await group.loadBases(points, { format });
  const table = await bases.precompute({ maxBytes: TABLE_BYTES });
  for (const [path, loaded] of Object.entries({ without: bases, with: table })) {
    if (pointText(await loaded.msm(scalars)) !== pointText(expected)) {
      throw new Error(`the sum in ${name} ${path} a table is wrong`);
    }
  }
}
