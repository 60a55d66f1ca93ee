import { pointOffSubgroup, recordOffCurve, recordsOutOfRange } from "../formats/bad-points.ts";
import { encodePoint } from "../msm/oracle/encode.ts";
import { groupNamed } from "../msm/oracle/groups.ts";

/** Records that the engine refuses and snarkjs computes with, by what is wrong with them. */
export function badPoints(curve, name) {
  const group = groupNamed(`${curve}/${name}`);
  return {
    "off the curve": recordOffCurve(group, "snarkjs"),
    "out of range": recordsOutOfRange(group, "snarkjs")[0],
    ...(group.name !== "bn254/g1" && {
      "outside the subgroup": encodePoint(group, "snarkjs", pointOffSubgroup(group)),
    }),
  };
}

/** The bytes of one section of a ptau or a zkey, as a view. */
function sectionOf(file, id) {
  const view = new DataView(file.buffer, file.byteOffset);
  for (let at = 12; ; ) {
    const end = at + 12 + view.getUint32(at + 4, true);
    if (view.getUint32(at, true) === id) return file.subarray(at + 12, end);
    at = end;
  }
}

/** Copies of a file with the last point of a section damaged in each way. */
export function damagedCopies(file, id, curve, group) {
  const bad = badPoints(curve, group);
  const size = bad["off the curve"].length;
  const section = sectionOf(file, id);
  const swapped = Buffer.concat([section.subarray(-size), section.subarray(-2 * size, -size)]);
  return Object.entries({ ...bad, "at infinity": new Uint8Array(size), swapped }).map(([fault, ending]) => {
    const copy = file.slice();
    sectionOf(copy, id).set(ending, section.length - ending.length);
    return [fault, copy];
  });
}
