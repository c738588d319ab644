export { packChunks } from './pack.js';
export type { Chunk, ChunkOptions, SizedFile } from './pack.js';
