import { engineFor, ONE_THREAD } from "../scenario/engines.ts";
import { allSolving, type Implementation, solving } from "../scenario/implementation.ts";
import { ours } from "../scenario/ours.ts";
import {
  arkworksNative,
  arkworksWasm,
  blstNative,
  ffjavascript,
  gnarkNative,
  mclWasm,
  montgomery,
} from "../scenario/peers.ts";
import {
  BLS12_377_G1,
  BLS12_381_G1,
  BN254_G1,
  BN254_G2,
  type GroupId,
  labels,
  problems,
} from "../scenario/problems.ts";
import { race } from "../scenario/race.ts";
import { ratio } from "../scenario/results.ts";
import { atUsualSize, type Suite } from "../scenario/suite.ts";

interface Match extends GroupId {
  /** Each with the speed-up to reach over it, if there is a target. */
  peers: [peer: Implementation, atLeast?: number][];
  /** Also races the `simd` backend against the first peer, with this target. */
  simdAtLeast?: number;
}

const MATCHES: Match[] = [
  { ...BLS12_377_G1, peers: [[arkworksWasm, 6.5], [arkworksNative], [gnarkNative, 1]], simdAtLeast: 4.3 },
  { ...BLS12_381_G1, peers: [[montgomery, 2.5], [mclWasm], [blstNative], [gnarkNative]] },
  { ...BN254_G1, peers: [[ffjavascript, 5], [mclWasm], [gnarkNative]] },
  { ...BN254_G2, peers: [[ffjavascript, 5.5], [gnarkNative]] },
];

export const headline: Suite = {
  summary: "2^16 points on one thread, against wasm and native peers",
  runtimes: ["node", "chromium", "firefox", "webkit"],
  programs: ["arkworks-wasm", "native-peers", "gnark"],
  packages: ["ffjavascript", "mcl-wasm", "montgomery"],
  crates: ["blst"],
  async run(bench) {
    const hasTargets = bench.runtime === "node" || bench.runtime === "chromium";
    const matches = bench.groups(MATCHES, hasTargets ? MATCHES : MATCHES.slice(0, 1));
    for (const match of problems(matches, bench.sizes())) {
      await bench.measure("One thread, uniform scalars, bases loaded", labels(match), async () => {
        const { backend } = (await engineFor(match.curve, ONE_THREAD)).info;
        const withSimd = match.simdAtLeast && backend === "fma";
        const peers = match.peers.filter(([peer]) => hasTargets || bench.settings.full || !peer.native);
        const times = await race<string>(
          {
            [backend]: solving(match, ours()),
            ...(withSimd && { simd: solving(match, ours({ ...ONE_THREAD, backend: "simd" })) }),
            ...allSolving(
              match,
              peers.map(([peer]) => peer),
            ),
          },
          bench.rounds(5),
        );
        const row = (backend: string, { name }: Implementation, atLeast?: number) => ({
          Backend: backend,
          Ours: times[backend],
          Peer: name,
          "Peer's time": times[name],
          "Speed-up": ratio(
            times[name],
            times[backend],
            hasTargets ? atUsualSize(match.size, { atLeast }) : {},
          ),
        });
        const rows = peers.map(([peer, atLeast]) => row(backend, peer, atLeast));
        return withSimd ? rows.toSpliced(1, 0, row("simd", peers[0][0], match.simdAtLeast)) : rows;
      });
    }
  },
};
