export { isResponse, isUrl } from "../source/kinds.ts";
export { openSource, readAll } from "../source/open.ts";
