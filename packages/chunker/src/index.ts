export { packChunks, type Chunk, type ChunkOptions, type SizedFile } from './pack.js';
