/** Only its errors have a `line`. */
export const isJavaScriptCore = (): boolean => "line" in new Error();

/**
 * Whether this is a JavaScriptCore that moves every lane of a widening vector product through general
 * registers, as all did until mid-2025. No timing can tell within a start-up, since it would see only the
 * baseline compiler. So the engine's age is told by regular expressions'
 * modifiers, which came shortly before the cure: no engine that has the cure is taken for old.
 */
export function widensVectorsSlowly(): boolean {
  if (!isJavaScriptCore()) return false;
  try {
    // biome-ignore lint/complexity/useRegexLiterals: a literal would keep old engines from parsing this file
    return !new RegExp("(?i:a)");
  } catch {
    return true;
  }
}
