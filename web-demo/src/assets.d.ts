/// <reference types="vite/client" />

/** The addresses of the built-in circuit's files, and their bytes in all. The build makes them. */
declare module "virtual:circuit" {
  export const urls: { key: string; input: string };
  export const bytes: number;
}

/** The addresses of the scripts that are loaded only when they are needed. */
declare module "virtual:scripts" {
  export const urls: Record<string, string>;
}
