import type { Bases, Group, Point, Section, Tuning } from "../types.ts";
import { tuningOf } from "./engine.ts";
import type { PointFlags } from "./flags.ts";
import { blaming, type PointFiles, readPoints } from "./points.ts";
import { progressBar } from "./progress.ts";

/** Decodes and checks the points of the files. */
export async function loadBases(files: PointFiles, group: Group, flags: PointFlags & Tuning): Promise<Bases> {
  const read = await readPoints(files, group, flags);
  const source = read.flatMap<Section | Point>((file) => file.points) as Section[] | Point[];
  const loading = group.loadBases(source, {
    format: files.format,
    countPrefix: flags.countPrefix,
    validate: flags.validate,
    tuning: tuningOf(flags).load,
    onProgress: progressBar("Loading points"),
  });
  return blaming(read, loading);
}
