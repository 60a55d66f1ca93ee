import type { Suite } from "../scenario/suite.ts";
import { accelerate } from "./accelerate.ts";
import { accumulators } from "./accumulators.ts";
import { against } from "./against.ts";
import { arm } from "./arm.ts";
import { costs } from "./costs.ts";
import { downloads } from "./downloads.ts";
import { field } from "./field.ts";
import { groth16 } from "./groth16.ts";
import { headline } from "./headline.ts";
import { kzg } from "./kzg.ts";
import { loading } from "./loading.ts";
import { msmAll } from "./msm-all.ts";
import { ntt } from "./ntt.ts";
import { oursAlone } from "./ours.ts";
import { page } from "./page.ts";
import { pauses } from "./pauses.ts";
import { planner } from "./planner.ts";
import { profile } from "./profile.ts";
import { largeKey, proofMemory } from "./proof-memory.ts";
import { rust } from "./rust.ts";
import { rustGroth16 } from "./rust-groth16.ts";
import { scalars } from "./scalars.ts";
import { scale } from "./scale.ts";
import { scaling } from "./scaling.ts";
import { semaphore } from "./semaphore.ts";
import { sharded } from "./sharded.ts";
import { large, sizes } from "./sizes.ts";
import { smallJobs } from "./small-jobs.ts";
import { startup } from "./startup.ts";
import { tableMethods, tables } from "./tables.ts";
import { threads } from "./threads.ts";
import { unequal } from "./unequal.ts";
import { witness } from "./witness.ts";

/** What `all` runs. */
export const COMPARISONS: Record<string, Suite> = {
  headline,
  sizes,
  large,
  against,
  groth16,
  semaphore,
  witness,
  "proof-memory": proofMemory,
  "large-key": largeKey,
  accelerate,
  ntt,
  kzg,
  rust,
  "rust-groth16": rustGroth16,
  scale,
  threads,
  sharded,
  startup,
  unequal,
  pauses,
  loading,
  scalars,
  scaling,
  tables,
  "table-methods": tableMethods,
  "msm-all": msmAll,
  "small-jobs": smallJobs,
  field,
  accumulators,
  planner,
  profile,
  page,
  downloads,
};

export const SUITES: Record<string, Suite> = { ...COMPARISONS, ours: oursAlone, arm, costs };
