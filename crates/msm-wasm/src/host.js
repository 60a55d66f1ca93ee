/**
 * Hears of a panic just before the instance traps. The package's bundling step puts its own in this place.
 * @param {string} message
 */
export function msmWasmPanicked(message) {
  console.error(message);
}
