import { existsSync } from "node:fs";
import { basename, resolve } from "node:path";
import { Argument, Command, InvalidArgumentError, Option } from "commander";
import { BACKENDS, CURVES } from "../js/manifest.ts";
import { type Circuit, DEFAULT_CIRCUITS, SMOKE_CIRCUITS } from "./host/data.ts";
import { DISTRIBUTIONS } from "./scenario/problems.ts";
import { RUNTIMES, type Runtime, type Settings } from "./scenario/suite.ts";
import { COMPARISONS, SUITES } from "./suites/index.ts";

export interface Options {
  suites: string[];
  runtimes?: Runtime[];
  settings: Settings;
  circuits: Circuit[];
  /** The path of a packed build. */
  against?: string;
  /** The flags given that change what is measured. */
  flags: string[];
  prepare: boolean;
  saved: boolean;
  write: boolean;
}

const MAX_SIZE = 24;

function integer(min: number, max: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`Expected a whole number from ${min} to ${max}.`);
  };
}

function oneOf(names: readonly string[]): (text: string) => string {
  return (text) => {
    if (names.includes(text)) return text;
    throw new InvalidArgumentError(`Choose from ${names.join(", ")}.`);
  };
}

function listOf<T>(parse: (text: string) => T): (text: string) => T[] {
  return (text) => text.split(",").map(parse);
}

/** npm runs scripts in the package's folder, and tells them where the user was. */
function existingFile(text: string): string {
  const path = resolve(process.env.INIT_CWD ?? ".", text);
  if (existsSync(path)) return path;
  throw new InvalidArgumentError(`There is no file ${path}.`);
}

function defineCommand(): Command {
  const suites = Object.entries(SUITES).map(
    ([name, { summary, runtimes }]) => `  ${name.padEnd(15)}${summary} (${runtimes.join(", ")})`,
  );
  return new Command("npm run bench --")
    .description("Times msm-wasm beside its peers, interleaved, with every answer checked.")
    .addArgument(
      new Argument("[suites...]", "default: headline, in Node").choices([...Object.keys(SUITES), "all"]),
    )
    .option("--runtime <list>", `of ${RUNTIMES.join(", ")}; default: the suite's`, listOf(oneOf(RUNTIMES)))
    .option(
      "--sizes <list>",
      "base-2 logarithms of the point counts, such as 12,16",
      listOf(integer(1, MAX_SIZE)),
    )
    .option("--rounds <n>", "rounds of each race", integer(1, 1000))
    .option("--curve <list>", "only these curves", listOf(oneOf(CURVES)))
    .option("--group <list>", "only g1 or g2", listOf(oneOf(["g1", "g2"])))
    .option("--against <file>", "a packed build to race, as `npm pack` writes it", existingFile)
    .option("--full", "every group and peer, and more variants, which takes much longer")
    .option("--smoke", "tiny inputs and one round, to see that it all works")
    .option("--prepare", "only build the peers")
    .option("--saved", "show the saved results instead of measuring")
    .addOption(new Option("--write", "refresh these suites in docs/benchmarks.md").conflicts("smoke"))
    .optionsGroup("For the suites that prove:")
    .option("--zkey <file>", "a Groth16 key; default: those in $MSM_VECTORS", existingFile)
    .option("--wtns <file>", "its witness", existingFile)
    .optionsGroup("For the against and ours suites:")
    .option("--backend <name>", BACKENDS.join(", "), oneOf(BACKENDS))
    .option("--mode <name>", "shared, sharded or inline", oneOf(["shared", "sharded", "inline"]))
    .option("--threads <n>", "default: 1", integer(1, 64))
    .optionsGroup("For the ours suite:")
    .option("--distribution <name>", DISTRIBUTIONS.join(", "), oneOf(DISTRIBUTIONS))
    .option("--accumulator <name>", "edwards, xyzz or affine", oneOf(["edwards", "xyzz", "affine"]))
    .option("--window <bits>", "2 to 20", integer(2, 20))
    .option("--glv <on|off>", "forces the endomorphism on or off", oneOf(["on", "off"]))
    .option("--plan-threads <n>", "plans as if for this many threads", integer(1, 64))
    .addHelpText(
      "after",
      `\nSuites:\n${suites.join("\n")}\n  all            Every one but ours, arm and costs`,
    )
    .exitOverride(({ exitCode }) => process.exit(exitCode && 2));
}

export function parseOptions(): Options {
  const command = defineCommand().parse();
  const given = command.opts();
  const { smoke, full, rounds, sizes, curve, group, zkey, wtns, backend, mode, threads, glv } = given;
  const named = command.args.flatMap((name) => (name === "all" ? Object.keys(COMPARISONS) : [name]));
  if (command.args.some((name) => name.startsWith("against")) && !given.against)
    command.error("error: that suite needs --against");
  if (!zkey !== !wtns) command.error("error: --zkey and --wtns go together");

  const ownCircuits = zkey && [{ name: basename(zkey), zkey, wtns }];
  const circuits: Circuit[] = ownCircuits ?? (smoke ? SMOKE_CIRCUITS : DEFAULT_CIRCUITS);
  const files = zkey && { zkey: basename(zkey), wtns: basename(wtns) };
  const against = given.against && basename(given.against);
  const chosen = { smoke, full, rounds, sizes, curve, group, backend, mode, threads, against, ...files };
  const flags = Object.entries(chosen).flatMap(([name, value]) =>
    value === undefined ? [] : [value === true ? `--${name}` : `--${name} ${value}`],
  );
  return {
    suites: named.length > 0 ? [...new Set(named)] : ["headline"],
    runtimes: given.runtime ?? (named.length > 0 ? undefined : ["node"]),
    settings: {
      ...{ smoke, full, rounds, sizes, curves: curve, groups: group, distribution: given.distribution },
      engine: { backend, mode, threads },
      tuning: {
        accumulator: given.accumulator,
        window: given.window,
        glv: glv && glv === "on",
        threads: given.planThreads,
      },
      circuits: circuits.map(({ name }) => name),
      against,
    },
    circuits,
    against: given.against,
    flags,
    prepare: Boolean(given.prepare),
    saved: Boolean(given.saved),
    write: Boolean(given.write),
  };
}
