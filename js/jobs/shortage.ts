import type { MsmError } from "../errors.ts";
import { outOfMemory } from "../pool/errors.ts";
import type { EngineInfo } from "../types.ts";
import { MIB } from "../util/bytes.ts";
import { MEMORY_FOR_A_THREAD } from "../wasm/memory.ts";
import type { Shortage } from "../wasm/surface.ts";

/** A chunk of input and the smallest buckets, which a job needs beside what it declares. */
const ROOM_FOR_A_THREAD = 2 * MIB;
/** What one more thread takes before it does anything, at most. */
const THREAD_OVERHEAD = 4 * MIB;
/** The allocator's own records, and the bookkeeping of segments. */
const HEAP_OVERHEAD = 1.02;

/**
 * The error for a job that a shard has refused memory. The refusal is about one step. But `needed` must be
 * enough for the whole job, which declared `jobBytes` for each shard, and shards get equal parts of it.
 */
export function explainShortage(
  refusal: Shortage,
  jobBytes: number,
  info: EngineInfo,
  shards: number,
): MsmError {
  const { needed, allowed, held } = refusal;
  const onEachShard = held + HEAP_OVERHEAD * Math.max(needed - held, jobBytes);
  const total = onEachShard * shards + ROOM_FOR_A_THREAD * info.threads;
  // Where memory limited the default number of threads, more memory brings more of them.
  const wasLimited = (info.threads + 1) * MEMORY_FOR_A_THREAD > info.maxMemory;
  const newThreads = wasLimited
    ? Math.min(Math.floor(total / (MEMORY_FOR_A_THREAD - THREAD_OVERHEAD)), 16) - info.threads
    : 0;
  return outOfMemory(
    Math.ceil((total + Math.max(newThreads, 0) * THREAD_OVERHEAD) / MIB) * MIB,
    allowed * shards,
  );
}
