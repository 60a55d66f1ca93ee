import type { Suite } from "../scenario/suite.ts";
import { accelerate } from "./accelerate.ts";
import { against } from "./against.ts";
import { againstProofs } from "./against-proofs.ts";
import { arm } from "./arm.ts";
import { costs } from "./costs.ts";
import { downloads } from "./downloads.ts";
import { field } from "./field.ts";
import { firstVisit } from "./first-visit.ts";
import { groth16 } from "./groth16.ts";
import { headline } from "./headline.ts";
import { kzg } from "./kzg.ts";
import { laterVisit } from "./later-visit.ts";
import { loading } from "./loading.ts";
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
import { semaphore } from "./semaphore.ts";
import { sharded } from "./sharded.ts";
import { sizes } from "./sizes.ts";
import { startup } from "./startup.ts";
import { tables } from "./tables.ts";
import { verify } from "./verify.ts";
import { witness } from "./witness.ts";

/** What `all` runs. */
export const COMPARISONS: Record<string, Suite> = {
  headline,
  sizes,
  against,
  "against-proofs": againstProofs,
  groth16,
  semaphore,
  witness,
  "first-visit": firstVisit,
  "later-visit": laterVisit,
  verify,
  "proof-memory": proofMemory,
  "large-key": largeKey,
  accelerate,
  ntt,
  kzg,
  rust,
  "rust-groth16": rustGroth16,
  scale,
  sharded,
  startup,
  pauses,
  loading,
  scalars,
  tables,
  field,
  planner,
  profile,
  page,
  downloads,
};

export const SUITES: Record<string, Suite> = { ...COMPARISONS, ours: oursAlone, arm, costs };
