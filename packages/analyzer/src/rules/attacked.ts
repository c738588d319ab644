import { compile, type CompiledPolicy } from '../taint/compile.js';
import { FLOW_RULES } from './index.js';
import { keyPolicy } from './prototype-pollution/keys.js';

/** The policy of each kind of sink that text attacks. */
export const ATTACKED: readonly CompiledPolicy[] = [
  ...FLOW_RULES.map(({ policy }) => compile(policy)),
  compile(keyPolicy),
];
