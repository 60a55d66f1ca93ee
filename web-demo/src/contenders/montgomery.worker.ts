import { servePeer } from "./peer-server.ts";

// Its import reserves 3 GiB. Made here, a refusal reaches the page as an answer.
const importing = import("../../../bench/peers/montgomery.ts");

servePeer(
  importing.then(
    ({ loadMontgomery }) =>
      ({ points }) =>
        loadMontgomery(points),
  ),
);
