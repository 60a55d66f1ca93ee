import { parseTableInfo, TABLE_HEADER_BYTES } from "../table/header.ts";
import type { TableInfo } from "../types.ts";
import { bytesOf, type FileSource, openSource, sizeOf, sliceOf } from "./source.ts";

/** Reads the header of a table file, and checks the file's size against it. Only loading checks the rest. */
export async function readTableInfo(source: FileSource): Promise<TableInfo> {
  const file = await openSource(source);
  return parseTableInfo(await bytesOf(sliceOf(file, 0, TABLE_HEADER_BYTES)), sizeOf(file));
}
