// The flags of the commands that make up an instance.

import type { Option } from "commander";
import { DISTRIBUTIONS, type Distribution } from "../testing/index.ts";
import type { Curve, GroupName } from "../types.ts";
import { choice, groupOption, integer, option } from "./flags.ts";

export interface InstanceFlags {
  curve: Curve;
  group?: GroupName;
  count: number;
  seed: number;
  distribution: Distribution;
}

/** The most points that `gen` and `bench` make, all in one buffer. */
const MAX_INSTANCE_POINTS = 2 ** 24;

export function instanceOptions(): Option[] {
  return [
    groupOption(),
    option(
      "-n, --count <n>",
      "number of points, such as 1000 or 2^16",
      integer(0, MAX_INSTANCE_POINTS),
    ).default(2 ** 16),
    option("--seed <n>", "the same seed gives the same instance", integer(0, 2 ** 32 - 1)).default(0),
    choice("--distribution <name>", "kind of scalars", DISTRIBUTIONS).default("uniform"),
  ];
}
