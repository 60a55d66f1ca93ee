import {
  ACCUMULATORS,
  BACKENDS,
  backendName,
  CURVE_TITLES,
  GROUPS,
  keysOf,
  MODES,
  PEERS,
  type Peer,
  SCALARS,
  SUBJECTS,
  subjectName,
} from "../catalog.ts";
import { engineConflicts, fitToCurve } from "../conflicts.ts";
import { byteSize, counted, MIB, powerOfTwo } from "../format.ts";
import { type Choice, changedKeys, choicesFor, DEFAULTS, type Settings, toQuery } from "../settings.ts";
import { byId, element, fill, showWarnings } from "./dom.ts";

type Key = keyof Settings;

const NAMES: Record<Choice, string> = {
  ...{ auto: "Auto", on: "Measure", off: "Skip" },
  ...{ ...CURVE_TITLES, ...GROUPS, ...SCALARS, ...MODES, ...ACCUMULATORS },
  ...Object.fromEntries(BACKENDS.map((backend) => [backend, backendName(backend)])),
};
const nameOf = (choice: Choice): string => NAMES[choice] ?? String(choice);

/** Every choice that some curve has. `showOptions` disables those that the current one lacks. */
const choices = (key: Key) => [...new Set(SUBJECTS.flatMap((subject) => choicesFor(subject)[key]))];

function select(key: Key, label: string, describe = nameOf): HTMLElement {
  const id = `option-${key}`;
  const options = choices(key).map((choice) =>
    element("option", { value: String(choice) }, describe(choice)),
  );
  return element(
    "div",
    { class: "field" },
    element("label", { for: id }, label),
    element("select", { id, name: key }, ...options),
  );
}

function checkboxes(
  key: Key,
  legend: string,
  style: string,
  describe: (choice: Choice) => Node[],
): HTMLElement {
  const labels = choices(key).map((choice) =>
    element(
      "label",
      {},
      element("input", { type: "checkbox", name: key, value: String(choice) }),
      ...describe(choice),
    ),
  );
  return element("fieldset", {}, element("legend", {}, legend), element("div", { class: style }, ...labels));
}

const sizeChip = (size: Choice) => [
  element("span", { "aria-hidden": "true" }, powerOfTwo(2 ** Number(size))),
  element("b", { class: "for-screen-readers" }, counted(2 ** Number(size), "point")),
];

const peerLabel = (peer: Choice) => [
  element("span", {}, String(peer), element("span", { class: "hint" }, PEERS[peer as Peer])),
];

const fields = () => [
  select("curve", "Curve"),
  select("group", "Group"),
  checkboxes("sizes", "Points", "chips", sizeChip),
  select("scalars", "Scalars"),
  select("table", "Table budget", (mib) => (mib ? byteSize(Number(mib) * MIB) : "No table")),
  select("backend", "Backend"),
  select("accumulator", "Accumulator"),
  select("mode", "Mode"),
  select("threads", "Threads"),
  select("scaling", "Thread scaling"),
  select("reloads", "Reload loop", (count) => counted(Number(count), "load")),
  checkboxes("peers", "Peers, downloaded only to race", "checks", peerLabel),
  select("peerLimit", "Peer limit", (seconds) => (seconds ? `${seconds} s a call` : "No limit")),
  element("button", { type: "reset" }, "Reset options"),
];

function digest(settings: Settings): string {
  const ends = new Set([settings.sizes[0], Math.max(...settings.sizes)].map((size) => powerOfTwo(2 ** size)));
  const shown: Key[] = ["curve", "group", "sizes"];
  const others = changedKeys(settings).filter((key) => !shown.includes(key));
  const rest = others.length > 0 ? ` and ${counted(others.length, "change")}` : "";
  return `${subjectName(settings)}, ${[...ends].join(" to ")} points${rest}`;
}

/** Puts the settings in the form, and disables the choices that their curve and group lack. */
export function showOptions(settings: Settings, problems: string[] = []): void {
  const allowed = choicesFor(settings);
  for (const key of keysOf(settings)) {
    const chosen = [settings[key]].flat().map(String);
    const selector = `input[name="${key}"], select[name="${key}"] option`;
    for (const control of document.querySelectorAll<HTMLInputElement | HTMLOptionElement>(selector)) {
      control.disabled = !allowed[key].map(String).includes(control.value);
      if (control instanceof HTMLOptionElement) control.selected = chosen.includes(control.value);
      else control.checked = chosen.includes(control.value);
    }
  }
  showWarnings("option-problems", [...problems, ...engineConflicts(settings)]);
  byId("options-digest").textContent = digest(settings);
  byId("start").textContent = toQuery(settings) ? "Run benchmark" : "Run quick benchmark";
}

function readForm(form: HTMLFormElement): Settings {
  const data = new FormData(form);
  const entries = keysOf(DEFAULTS).map((key) => {
    const chosen = choices(key).filter((choice) => data.getAll(key).includes(String(choice)));
    return [key, Array.isArray(DEFAULTS[key]) ? chosen : chosen[0]];
  });
  return Object.fromEntries(entries);
}

/** `onChange` also gets an explanation of each choice that had to be replaced. */
export function buildOptions(onChange: (settings: Settings, problems: string[]) => void): void {
  const form = byId<HTMLFormElement>("options-form");
  fill(byId("options-fields"), ...fields());
  form.addEventListener("change", ({ target }) => {
    const isLastSize = !new FormData(form).has("sizes");
    if (isLastSize) (target as HTMLInputElement).checked = true;
    const { settings, problems } = fitToCurve(readForm(form));
    onChange(settings, isLastSize ? ["A run needs a size, so the last one stays."] : problems);
  });
  form.addEventListener("reset", (event) => {
    event.preventDefault();
    onChange(DEFAULTS, []);
  });
}
