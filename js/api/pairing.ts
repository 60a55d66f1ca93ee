/** `engine.pairingCheck`. */
import { pairingOf } from "../algebra/points.ts";
import { adopt } from "../source/kinds.ts";
import type { PairingEngine } from "../types.ts";
import { split } from "../util/progress.ts";
import type { GroupContext } from "./context.ts";
import { withPlainPoints } from "./load.ts";
import { checkOptions, WHOLE } from "./options.ts";
import { loadBoth, optionsOfLists } from "./pointwise.ts";

export function pairingCheckOf([g1, g2]: readonly GroupContext[]): PairingEngine["pairingCheck"] {
  const { runner } = g1;
  return async (g1Points, g2Points, given) => {
    [g1Points, g2Points].forEach(adopt);
    runner.pool.crew.signal.throwIfAborted();
    const options = checkOptions(given, "pairingCheck", WHOLE);
    const [ofFirst, ofSecond] = optionsOfLists(g1Points, options);
    return withPlainPoints(g1, g1Points, ofFirst, (first) =>
      withPlainPoints(g2, g2Points, ofSecond, (second) =>
        runner.run(options, async (job) => {
          const [reportLoad, report] = split(job.report, [1, 2]);
          const [inG1, inG2] = await loadBoth(job, first, second, "points of G2", reportLoad);
          const product = await pairingOf(job, [inG1.id, inG2.id], report);
          return product.every((byte, at) => byte === (at === 0 ? 1 : 0));
        }),
      ),
    );
  };
}
