/** Where the visitor picks or drops the files of their own circuit. */

import { bytes as builtInBytes } from "virtual:circuit";
import { type Role, statementOf } from "../benchmark/proof-files.ts";
import { keysOf } from "../catalog.ts";
import { byteSize } from "../format.ts";
import { byId, element, fill } from "./dom.ts";

export type OwnFiles = Partial<Record<Role, File>>;

const ROLES: Record<Role, { title: string; extension: string }> = {
  key: { title: "Key", extension: ".zkey" },
  witness: { title: "Witness", extension: ".wtns" },
  circuit: { title: "Circuit", extension: ".wasm" },
  input: { title: "Input", extension: ".json" },
};

export const canProve = (files: OwnFiles): boolean =>
  keysOf(files).length === 0 || statementOf(files) !== undefined;

function describePlan(files: OwnFiles): string {
  const statement = statementOf(files);
  if (statement) return `Your key, with your ${statement.witness ? "witness" : "circuit and input"}.`;
  if (canProve(files)) return `The built-in circuit is a download of ${byteSize(builtInBytes)}.`;
  if (!files.key) return "Add the key.";
  if (files.circuit || files.input) return `Add the ${files.circuit ? "input" : "circuit"}, or a witness.`;
  return "Add a witness, or a circuit and its input.";
}

export function showOwnFiles(files: OwnFiles): void {
  for (const role of keysOf(ROLES)) {
    const file = files[role];
    byId(`${role}-name`).textContent = file?.name ?? ROLES[role].extension;
    byId(`${role}-slot`).classList.toggle("filled", file !== undefined);
  }
  byId("proof-plan").textContent = describePlan(files);
  byId("forget-files").hidden = keysOf(files).length === 0;
}

/** A file of no known kind is taken for the key, and the library then says what is wrong with it. */
const roleByName = ({ name }: File): Role =>
  keysOf(ROLES).find((role) => name.toLowerCase().endsWith(ROLES[role].extension)) ?? "key";

/** `onChange` gets all the files chosen so far. */
export function buildOwnFiles(onChange: (files: OwnFiles) => void): void {
  let files: OwnFiles = {};
  function add(added: OwnFiles): void {
    // A witness, and a circuit with its input, are two ways to the same end. The newer replaces the older.
    const { key, witness, ...circuitAndInput } = files;
    const others = added.witness ? {} : added.circuit || added.input ? circuitAndInput : files;
    files = { ...others, ...(key && { key }), ...added };
    onChange(files);
  }

  const slots = keysOf(ROLES).map((role) => {
    // No `accept`: iOS greys out the files whose extension it does not know.
    const picker = element("input", { type: "file" });
    picker.onchange = () => {
      if (picker.files?.[0]) add({ [role]: picker.files[0] });
      picker.value = "";
    };
    const name = element("span", { id: `${role}-name`, class: "hint" });
    return element(
      "label",
      { id: `${role}-slot`, class: "slot" },
      picker,
      element("b", {}, ROLES[role].title),
      name,
    );
  });
  fill(byId("slots"), ...slots);
  byId("forget-files").onclick = () => {
    files = {};
    onChange(files);
  };

  // Anywhere on the page, since a drop that misses would have the browser leave it for the file.
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    const dropped = [...(event.dataTransfer?.files ?? [])];
    if (dropped.length === 0 || byId("own-files").hasAttribute("disabled")) return;
    byId<HTMLDetailsElement>("own-circuit").open = true;
    // Those of a known kind come last, so that a stray file does not displace the key.
    const isKnown = (file: File) =>
      Number(file.name.toLowerCase().includes(ROLES[roleByName(file)].extension));
    dropped.sort((a, b) => isKnown(a) - isKnown(b));
    add(Object.fromEntries(dropped.map((file) => [roleByName(file), file])));
  });
}
