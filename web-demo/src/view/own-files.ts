/** Where the visitor picks or drops the files of their own circuit. */

import { bytes as builtInBytes } from "virtual:circuit";
import { type Role, statementOf } from "../benchmark/proof-files.ts";
import { keysOf } from "../catalog.ts";
import { byteSize } from "../format.ts";
import { byId, element, fill, showWarnings } from "./dom.ts";
import { filesOf, type OwnFiles, sortOut } from "./dropped-files.ts";

const ROLES: Record<Role, { title: string; extension: string }> = {
  key: { title: "Key", extension: ".zkey or .pack" },
  witness: { title: "Witness", extension: ".wtns" },
  circuit: { title: "Circuit", extension: ".wasm" },
  input: { title: "Input", extension: ".json" },
};

export const canProve = (files: OwnFiles): boolean =>
  keysOf(files).length === 0 || statementOf(files) !== undefined;

function describePlan(files: OwnFiles): string {
  const statement = statementOf(files);
  if (statement?.witness) return "Your key, with your witness.";
  if (statement?.circuit) return "Your key, with your circuit and input.";
  if (statement) return "Your key, with your input. Add the circuit, unless the key holds it.";
  if (canProve(files)) return `The built-in circuit is a download of ${byteSize(builtInBytes)}.`;
  return files.key ? "Add the input, or a witness." : "Add the key.";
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

function askAbout(role: Role, candidates: File[]): string {
  const names = candidates.slice(0, 5).map(({ name }) => name);
  return `Several files could be the ${role}: ${names.sort().join(", ")}. Pick the one that you mean.`;
}

/** `onChange` gets all the files chosen so far. */
export function buildOwnFiles(onChange: (files: OwnFiles) => void): void {
  let files: OwnFiles = {};
  function add(added: OwnFiles): void {
    // A witness, and a circuit with its input, are two ways to the same end. The newer replaces the older.
    const { key, witness, ...circuitAndInput } = files;
    const others = added.witness ? {} : added.circuit || added.input ? circuitAndInput : files;
    files = { ...others, ...(key && { key }), ...added };
    showWarnings("file-doubts", []);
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
    add({});
  };

  // Anywhere on the page, since a drop that misses would have the browser leave it for the file.
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", async (event) => {
    event.preventDefault();
    if (!event.dataTransfer || byId("own-files").hasAttribute("disabled")) return;
    const dropped = await filesOf(event.dataTransfer);
    if (dropped.length === 0) return;
    byId<HTMLDetailsElement>("own-circuit").open = true;
    const { found, doubts } = await sortOut(dropped);
    const doubted = keysOf(doubts);
    // An earlier choice must not pass for the answer.
    for (const role of doubted) delete files[role];
    add(found);
    showWarnings(
      "file-doubts",
      doubted.map((role) => askAbout(role, doubts[role] ?? [])),
    );
  });
}
