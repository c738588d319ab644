/** Browser code as text. tools/bundled-page.mjs makes it, in tests and in builds. */
declare module '*?bundled' {
  export const script: string;
  export const style: string;
}

declare module '*.css';
