/** Seeded random programs in circom, over every operator. One module holds many, and its input picks one. */
import { anyNumber, edgesOf } from "./numbers.ts";

export const BINARY = "+ - * / \\ % ** << >> & | ^ == != < <= > >= && ||".split(" ");
export const UNARY = ["-", "~", "!"];
export const INPUTS = 4;
const VARIABLES = 6;

/** A number for a constant or an input. */
export function numberFor(random, prime) {
  return random.pick([
    () => random.pick(edgesOf(prime)),
    () => anyNumber(random, prime),
    () => BigInt(random.below(300)),
  ])();
}

function program(random, prime, name) {
  const { below, pick } = random;
  let counters = 0;
  const constant = () => `${numberFor(random, prime) + (below(20) ? 0n : prime)}`;
  const variable = () => `v[${below(VARIABLES)}]`;
  const index = (depth) => {
    const [small, large] = [`(${expression(depth)} % ${VARIABLES})`, anyNumber(random, prime) || 1n];
    return pick([small, `${small} * ${large} / ${large}`, `${small} + ${large} - ${large}`, `-(-${small})`]);
  };
  const binary = (depth) => {
    const operator = pick([...BINARY, "+", "-", "*", "*"]);
    const known = () => (counters > 0 && below(2) ? `i${below(counters)}` : constant());
    // The compiler itself would compute an operation on two constants.
    const same = variable();
    const [a, b] = pick([
      () => [expression(depth), expression(depth)],
      () => [expression(depth), known()],
      () => [known(), expression(depth)],
      () => (below(3) ? [variable(), variable()] : [same, same]),
    ])();
    // The compiler refuses a divisor that it knows to be zero, and \ or % by zero ends a run.
    const avoidsZero = /^i|^\d/.test(b) || (operator !== "/" && below(20));
    if ("/\\%".includes(operator) && avoidsZero) return `(${a} ${operator} (${b} + !${b}))`;
    // Most counts would shift every bit out.
    if (["<<", ">>"].includes(operator) && below(4)) return `(${a} ${operator} (${b} % 300 - 40))`;
    return `(${a} ${operator} ${b})`;
  };
  const expression = (depth) => {
    if (depth === 0) return pick([variable(), variable(), `x[${below(INPUTS)}]`]);
    const kind = below(12);
    if (kind === 0) return `(${pick(UNARY)}${expression(depth - 1)})`;
    return kind === 1 ? `v[${index(depth - 1)}]` : binary(depth - 1);
  };
  const loop = (depth) => {
    const [bound, counter] = [expression(0), `i${counters++}`];
    const body = statements(depth - 1, 2);
    counters--;
    return `for (var ${counter} = 0; ${counter} < 1 + ${bound} % 4; ${counter}++) {\n${body}}`;
  };
  const statement = (depth) => {
    const any = () => expression(1 + below(3));
    const simple = [
      () => `${variable()} = ${any()};`,
      () => `${variable()} ${pick(["+", "-", "*", "^"])}= ${any()};`,
      () => `v[${index(1)}] += ${any()};`,
      () => `${variable()} += ${expression(1)} ? ${any()} : ${any()};`,
      () => `log(${any()});`,
      () => (below(6) ? `log(${any()});` : `assert(${any()});`),
    ];
    const nested = [
      () => loop(depth),
      () => loop(depth),
      () => `if (${any()}) {\n${statements(depth - 1, 1)}} else {\n${statements(depth - 1, 1)}}`,
    ];
    return pick(depth > 0 ? [...simple, ...nested] : simple)();
  };
  const statements = (depth, count) => Array.from({ length: count }, () => `${statement(depth)}\n`).join("");
  // The first compilers leave `stale` as it is, with what earlier operations put there.
  return `function ${name}(x) {
    var stale[3];
    var v[${VARIABLES}];
    for (var i = 0; i < ${VARIABLES}; i++) v[i] = x[i % ${INPUTS}];
    log(stale[${below(3)}]);
    ${statements(2, 8)}
    return v;
  }`;
}

export function randomCircuits(random, prime, count) {
  const names = Array.from({ length: count }, (_, i) => `program${i}`);
  return `pragma circom 2.0.0;
    ${names.map((name) => program(random, prime, name)).join("\n")}

    template Product() {
      signal input a;
      signal input b;
      signal output out;
      out <== (a + 3) * (b - ${prime / 3n});
    }

    template Main() {
      signal input which;
      signal input x[${INPUTS}];
      signal output out[${VARIABLES}];
      var v[${VARIABLES}];
      for (var i = 0; i < ${VARIABLES}; i++) v[i] = x[i % ${INPUTS}] * x[0] + i;
      ${names.map((name, i) => `if (which == ${i}) v = ${name}(x);`).join("\n")}
      component products[${VARIABLES}];
      for (var i = 0; i < ${VARIABLES}; i++) {
        products[i] = Product();
        products[i].a <-- v[i];
        products[i].b <== x[i % ${INPUTS}];
        out[i] <== products[i].out;
      }
    }

    component main = Main();`;
}
