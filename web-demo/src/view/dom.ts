type Child = Node | string | false | undefined;

/** Builds an element. Strings become text nodes, so nothing on the page is ever parsed as HTML. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  fill(node, ...children);
  return node;
}

export function fill(parent: Element, ...children: Child[]): void {
  parent.replaceChildren(...children.filter((child) => child !== false && child !== undefined));
}

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  const node = document.getElementById(id);
  if (!node) throw new Error(`The page has no #${id}.`);
  return node as T;
}

export const hint = (text: string) => element("p", { class: "hint" }, text);

/** The details are for a developer, so they start folded. */
export const notice = (text: string, level = "", details?: string) =>
  element(
    "div",
    { class: `notice ${level}` },
    element("p", {}, text),
    details !== undefined && element("details", {}, element("summary", {}, "Details"), details),
  );

/** Leaves notices that still hold in place, so that a screen reader announces each once. */
export function showNotices(id: string, notices: { text: string; level: string; details?: string }[]): void {
  const panel = byId(id);
  const shown = notices.map(({ text, level, details }) => notice(text, level, details));
  if (panel.textContent !== shown.map(({ textContent }) => textContent).join("")) fill(panel, ...shown);
}

export const showWarnings = (id: string, texts: string[]): void =>
  showNotices(
    id,
    texts.map((text) => ({ text, level: "warning" })),
  );

/** Lets the browser paint, and ends the task. A hidden tab paints nothing, so the wait is bounded. */
export function nextPaint(): Promise<void> {
  return new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    setTimeout(resolve, 100);
  });
}

/** The CSS variable that holds an implementation's colour, in bars and charts alike. */
export const COLOURS = { "msm-wasm": "--accent", arkworks: "--peer-1", montgomery: "--peer-2" };
