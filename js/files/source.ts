export { badFile } from "../errors.ts";
export {
  bytesOf,
  chunksOf,
  type FileSource,
  openFile as openSource,
  type Section,
  sizeOf,
  sliceOf,
} from "../source/file.ts";
