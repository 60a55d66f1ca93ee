/** A second reader, which follows docs/packed-keys.md and shares no code with the first. It trusts the file. */
import { crc32 } from "node:zlib";
import { GROUP_ORDERS } from "../../js/manifest.ts";

function bytesOf(buffer) {
  let at = 0;
  const take = (count) => {
    at += count;
    return buffer.subarray(at - count, at);
  };
  const number = () => {
    const [byte] = take(1);
    return byte < 128 ? byte : byte - 128 + 128 * number();
  };
  return { take, number, u32: () => take(4).readUInt32LE() };
}

const stepOf = (n) => (n % 2 === 0 ? n / 2 : -(n + 1) / 2);
const wrapped = (n) => (n + 2 ** 32) % 2 ** 32;

function unpackTokens(coded, stored, size, kindsSeen) {
  const chances = new Map();
  let [low, high, x, at] = [0, 2 ** 32 - 1, 0, 0];
  while (at < 4) x = x * 256 + (coded[at++] ?? 0);
  const bit = (context) => {
    const p = chances.get(context) ?? 2048;
    const middle = low + Math.floor((high - low) / 4096) * p;
    const isOne = x <= middle;
    [low, high] = isOne ? [low, middle] : [middle + 1, high];
    chances.set(context, isOne ? p + ((4096 - p) >> 4) : p - (p >> 4));
    while (low >>> 24 === high >>> 24) {
      [low, high, x] = [low * 256, high * 256 + 255, x * 256 + (coded[at++] ?? 0)].map(wrapped);
    }
    return isOne ? "1" : "0";
  };
  const bits = (context, count, modelled = count) => {
    let text = "";
    while (text.length < count) text += bit(`${context}: ${text.length < modelled ? text : "late"}`);
    return text;
  };
  const symbol = (context, count) => Number.parseInt(bits(context, count), 2);
  const integer = (context) => {
    const w = symbol(context, 5);
    return Number.parseInt(`1${bits(`${context} of ${w}`, w, 6)}`, 2);
  };
  const out = [];
  for (let [last, distance, addend] = [0, 1, 0]; out.length < size; ) {
    const kind = symbol(`kind after ${last}`, 2);
    if (kind === 0 && last < 2) out.push(symbol(`byte after ${out.at(-1) ?? 0}`, 8));
    else if (kind === 0) {
      addend = symbol(`addend after ${addend}`, 8);
      out.push((out.at(-distance) + addend) % 256);
    } else {
      if (kind === 2) distance = integer("distance");
      for (let n = integer(`length ${kind}`); n > 0; n--)
        out.push(kind === 1 ? stored.take(1)[0] : out.at(-distance));
    }
    kindsSeen.add(kind);
    last = kind;
  }
  return bytesOf(Buffer.from(out));
}

function* coefficientsOf(blocks, r) {
  let [dictionary, entry, newest] = [[], 0, 0n];
  const encoded = (v) => Buffer.from(BigInt.asUintN(256, v).toString(16).padStart(64, "0"), "hex").reverse();
  for (const { count, tokens, stored } of blocks) {
    const [heads, steps, values] = [0, 1, 2].map(() => Array.from({ length: count }, tokens.number));
    const wires = Array(8).fill(0);
    for (let i = 0, constraint = 0; i < count; i++) {
      constraint = wrapped(constraint + stepOf(Math.floor(heads[i] / 16)));
      const [t, step] = [Math.floor(heads[i] / 2) % 8, stepOf(steps[i])];
      const wire = wrapped(wires[t] + step);
      wires.splice(Math.abs(step) <= 15 ? t : 7, 1);
      wires.unshift(wire);
      if (values[i] >= 2) entry += stepOf(values[i] - 2);
      else {
        newest = values[i]
          ? (2n * newest) % r
          : BigInt(`0x${Buffer.from(stored.take(32)).reverse().toString("hex")}`);
        if (dictionary.length === 2 ** 17) dictionary = [];
        entry = dictionary.push(encoded(newest), encoded(r - newest)) - 2;
      }
      yield Buffer.from(Uint32Array.of(heads[i] % 2, constraint, wire).buffer);
      yield dictionary[entry];
    }
  }
}

function queryOf(blocks, width) {
  const [places, records] = [[], []];
  for (const { count, tokens, stored } of blocks) {
    for (let i = 0; i < count; i++) {
      const n = tokens.number();
      places.push((places.at(-1) ?? -1) + 1 + Math.floor(n / 2));
      const repeat = n % 2 === 1 ? tokens.number() : undefined;
      const record = Buffer.from(repeat === undefined ? stored.take(width) : records.at(-1 - (repeat >> 1)));
      if (repeat % 2 === 1) record[width - 1] ^= 0x80;
      records.push(record);
    }
  }
  return { places, records: Buffer.concat(records) };
}

export function readAsSpecified(bytes, kindsSeen = new Set()) {
  const file = bytesOf(bytes);
  let [checksum, at] = [0, 0];
  const checked = (count) => {
    const part = file.take(count);
    checksum = crc32(part, checksum);
    if (file.u32() !== checksum) throw new Error("A checksum is not as specified");
    at += count + 4;
    return bytesOf(part);
  };
  function* blocks(total) {
    for (let left = total; left > 0; ) {
      const block = checked(bytes.readUInt32LE(at) - 4);
      const [, count, size, codedSize] = Array.from({ length: 4 }, block.u32);
      yield { count, tokens: unpackTokens(block.take(codedSize), block, size, kindsSeen), stored: block };
      left -= count;
    }
  }
  const whole = (total, part) =>
    Buffer.concat(Array.from(blocks(total), (block) => block[part].take(block.count)));

  const header = checked(88);
  header.take(12);
  const [curveId, isCompressed, nVars, nPublic, domainSize, circuitBytes, coefficients, b2, h, a, c] =
    Array.from({ length: 11 }, header.u32);
  const [curve, element] = curveId === 0 ? ["bn254", 32] : ["bls12-381", 48];
  const key = { curve, nVars, nPublic, domainSize, zkeySha256: header.take(32), queries: {} };
  const g1Bytes = (nPublic + 2) * 2 * element;
  const points = whole(g1Bytes + 12 * element, "stored");
  Object.assign(key, { g1: points.subarray(0, g1Bytes), g2: points.subarray(g1Bytes) });
  if (circuitBytes > 0) key.circuit = whole(circuitBytes, "tokens");
  key.coefficients = Buffer.concat([...coefficientsOf(blocks(coefficients), GROUP_ORDERS[curve])]);
  for (const [name, total] of Object.entries({ b2, h, a, c })) {
    key.queries[name] = queryOf(blocks(total), element * (name === "b2" ? 2 : 1) * (isCompressed ? 1 : 2));
  }
  if (at !== bytes.length) throw new Error("The file goes on");
  return key;
}
