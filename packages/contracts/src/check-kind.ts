import { z } from 'zod';

/** What a verification check does, as plans and profiles name it. */
export const checkKindSchema = z.enum([
  'typecheck',
  'test',
  'targeted-test',
  'static',
  'security-static',
  'build',
  'lint',
  'fuzz',
  'reproduction',
  'custom',
]);
