import type { Suite } from "../scenario/suite.ts";
import { accumulators } from "./accumulators.ts";
import { downloads } from "./downloads.ts";
import { field } from "./field.ts";
import { groth16 } from "./groth16.ts";
import { headline } from "./headline.ts";
import { kzg } from "./kzg.ts";
import { loading } from "./loading.ts";
import { msmAll } from "./msm-all.ts";
import { oursAlone } from "./ours.ts";
import { planner } from "./planner.ts";
import { profile } from "./profile.ts";
import { rust } from "./rust.ts";
import { scalars } from "./scalars.ts";
import { scaling } from "./scaling.ts";
import { large, sizes } from "./sizes.ts";
import { startup } from "./startup.ts";
import { tableMethods, tables } from "./tables.ts";
import { threads } from "./threads.ts";

/** The suites that have a table in docs/benchmarks.md, in its order. */
export const PUBLISHED: Record<string, Suite> = {
  headline,
  sizes,
  large,
  groth16,
  kzg,
  rust,
  threads,
  startup,
  loading,
  scalars,
  scaling,
  tables,
  "table-methods": tableMethods,
  "msm-all": msmAll,
  field,
  accumulators,
  planner,
  profile,
  downloads,
};

export const SUITES: Record<string, Suite> = { ...PUBLISHED, ours: oursAlone };
