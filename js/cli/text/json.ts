// Items in brackets. JSON.parse would round a large number, forget its line and quote it in an error. So it
// is given only the punctuation, with an index in place of each word.

import { countLineBreaks } from "../../files/text.ts";
import { lineError, type Row, unquoted, type Word } from "./rows.ts";

type Tree = string | Tree[] | { [key: string]: Tree };

/** A lone number in round brackets is no tuple, but a spreadsheet's negative. */
const WORD_OR_BREAK = /"[^"\n]*"|'[^'\n]*'|\([^,()\n]*\)|[^\s[\]{}():,;]+|\n/g;
const KEYS = [
  ["x", "y"],
  ["c0", "c1"],
];
/** An item, its coordinates, their two halves. */
const MAX_DEPTH = 2;

export function splitJson(text: string): { rows: Row[]; isList: boolean } {
  const words: Word[] = [];
  let line = 1;
  const skeleton = text.replace(WORD_OR_BREAK, (token) => {
    if (token !== "\n") {
      const text = unquoted(token);
      return `"${words.push({ text, line, isJsonNumber: text === token, item: undefined }) - 1}"`;
    }
    line++;
    return token;
  });

  let seen = 0;
  const refuse = (problem: string) => lineError(words[seen]?.line ?? line, problem);
  function flatten(tree: Tree, depth = 0): Row {
    if (typeof tree === "string") {
      seen = Number(tree);
      return [words[seen]];
    }
    if (depth === MAX_DEPTH) throw refuse("the brackets nest deeper than a list of points does");
    const parts = Array.isArray(tree) ? tree : coordinatesOf(tree, words);
    if (parts.length === 0) throw refuse("an item is empty");
    return parts.flatMap((part) => flatten(part, depth + 1));
  }

  const trees = parse(skeleton);
  const list = trees.length === 1 && Array.isArray(trees[0]) ? trees[0] : undefined;
  const rows = (list ?? trees).map((tree) => flatten(tree));
  for (const [i, row] of rows.entries()) for (const word of row) word.item = i + 1;
  return { rows, isList: list !== undefined };
}

/** Also takes tuples, a comma after the last item, and one value after another. */
function parse(skeleton: string): Tree[] {
  const json = `[${skeleton.replace(/;\s*$/gm, (end) => end.slice(1)).trimEnd()}]`
    .replaceAll("(", "[")
    .replaceAll(")", "]")
    .replace(/,(?<=["\]}]\s*,)(?=\s*[\]}])/g, "")
    .replace(/[\]}](?=[^\S\n]*\n\s*[[{])/g, "$&,");
  try {
    return JSON.parse(json);
  } catch (error) {
    // V8 gives no position where it expected a value.
    const at = Number(
      /position (\d+)/.exec(String(error))?.[1] ?? json.search(/[,:;\]}](?<=[[,:]\s*.)(?<!\[\s*\])|$/),
    );
    throw lineError(
      1 + countLineBreaks(json.slice(0, at)),
      "a comma or a bracket is missing or out of place; the file may be cut short",
    );
  }
}

function coordinatesOf(object: Record<string, Tree>, words: Word[]): Tree[] {
  const names = Object.keys(object).map((index) => words[Number(index)]);
  const members = new Map(Object.values(object).map((tree, i) => [names[i].text.toLowerCase(), tree]));
  const keys = KEYS.find((pair) => names.length === 2 && pair.every((key) => members.has(key)));
  if (keys || names.length === 0) return keys?.map((key) => members.get(key) as Tree) ?? [];
  throw lineError(
    names[0].line,
    "an object must have just x and y, or c0 and c1; the file must hold just the list",
  );
}
