import { bls12_381 } from "@noble/curves/bls12-381.js";
import { bn254 } from "@noble/curves/bn254.js";
import { weierstrassCurve } from "./curve.ts";

const pair = (value) => (typeof value === "bigint" ? [value, 0n] : [value.c0, value.c1]);

/** An oracle point from `{ x, y }` as noble and the "bigint" format give it. */
export function fromCoordinates({ x, y }) {
  const point = { x: pair(x), y: pair(y) };
  return [...point.x, ...point.y].some(Boolean) ? point : null;
}

function defineGroup(curve, group, formats, { generator, ...parameters }) {
  return {
    name: `${curve}/${group}`,
    curve,
    group,
    formats: ["bigint", "arkworks", "arkworks-compressed", ...formats],
    fieldBytes: parameters.p >> 256n ? 48 : 32,
    ...weierstrassCurve({ ...parameters, generator: fromCoordinates(generator) }),
  };
}

function nobleGroups(curve, { G1, G2, fields }, formats) {
  const moduli = { p: fields.Fp.ORDER, order: fields.Fr.ORDER };
  return [
    defineGroup(curve, "g1", formats, { ...moduli, generator: G1.Point.BASE }),
    defineGroup(curve, "g2", formats, { ...moduli, nonResidue: -1n, generator: G2.Point.BASE }),
  ];
}

const pairingFormats = ["gnark", "gnark-compressed", "evm"];

const seed377 = 0x8508c00000000001n;
const order377 = seed377 ** 4n - seed377 ** 2n + 1n;
const moduli377 = { p: ((seed377 - 1n) ** 2n * order377) / 3n + seed377, order: order377 };

function pastaGroup(curve, p, order) {
  return defineGroup(curve, "g1", ["halo2"], { p, order, generator: { x: p - 1n, y: 2n } });
}
const pallasModulus = 2n ** 254n + 0x224698fc094cf91b992d30ed00000001n;
const vestaModulus = 2n ** 254n + 0x224698fc0994a8dd8c46eb2100000001n;

export const groups = [
  defineGroup("bls12-377", "g1", [...pairingFormats, "edwards"], {
    ...moduli377,
    generator: {
      x: 81937999373150964239938255573465948239988671502647976594219695644855304257327692006745978603320413799295628339695n,
      y: 241266749859715473739788878240585681733927191168601896383759122102112907357779751001206799952863815012735208165030n,
    },
  }),
  defineGroup("bls12-377", "g2", pairingFormats, {
    ...moduli377,
    nonResidue: -5n,
    generator: {
      x: {
        c0: 233578398248691099356572568220835526895379068987715365179118596935057653620464273615301663571204657964920925606294n,
        c1: 140913150380207355837477652521042157274541796891053068589147167627541651775299824604154852141315666357241556069118n,
      },
      y: {
        c0: 63160294768292073209381361943935198908131692476676907196754037919244929611450776219210369229519898517858833747423n,
        c1: 149157405641012693445398062341192467754805999074082136895788947234480009303640899064710353187729182149407503257491n,
      },
    },
  }),
  ...nobleGroups("bls12-381", bls12_381, [
    ...pairingFormats,
    "zcash",
    "zcash-compressed",
    "snarkjs",
    "halo2",
  ]),
  ...nobleGroups("bn254", bn254, [...pairingFormats, "snarkjs", "halo2", "halo2-legacy"]),
  defineGroup("grumpkin", "g1", ["halo2", "halo2-legacy"], {
    p: bn254.fields.Fr.ORDER,
    order: bn254.fields.Fp.ORDER,
    generator: { x: 1n, y: 17631683881184975370165255887551781615748388533673675138860n },
  }),
  pastaGroup("pallas", pallasModulus, vestaModulus),
  pastaGroup("vesta", vestaModulus, pallasModulus),
];

export const groupNamed = (name) => groups.find((group) => group.name === name);

/** The groups whose curve has points outside the subgroup. */
export const cofactorGroups = groups.filter(({ curve, group }) => curve.startsWith("bls") || group === "g2");
