/// <reference types="vite/client" />

/** The addresses of the built-in circuit's files, and their bytes in all. The build makes them. */
declare module "virtual:circuit" {
  export const urls: { key: string; circuit: string; input: string };
  export const bytes: number;
}
