import { bytesOf, type FileSource, openFile, type ReadOptions, sizeOf, sliceOf } from "../source/file.ts";
import { parseTableInfo, TABLE_HEADER_BYTES } from "../table/header.ts";
import type { TableInfo } from "../types.ts";

/** Reads the header of a table file, and checks the file's size against it. Only loading checks the rest. */
export async function readTableInfo(source: FileSource, options?: ReadOptions): Promise<TableInfo> {
  const file = await openFile(source, options);
  return parseTableInfo(await bytesOf(sliceOf(file, 0, TABLE_HEADER_BYTES)), sizeOf(file));
}
