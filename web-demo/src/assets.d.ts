/** Vite copies the file into the site, and the import is its address. */
declare module "*?url" {
  const url: string;
  export default url;
}
