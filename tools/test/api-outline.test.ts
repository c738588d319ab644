import { expect, it } from 'vitest';
import { outline } from '../api-outline.mjs';

const PLACE = `z.ZodObject<{
  file: z.ZodString;
  line: z.ZodOptional<z.ZodNumber>;
  role: z.ZodEnum<{ sink: "sink"; source: "source"; between: "between"; }>;
}, z.core.$strip>`;
const REPORT = `
export const flowSchema: z.ZodObject<{ from: ${PLACE}; to: z.ZodArray<${PLACE}>; }, z.core.$strip>;
export function trace(options: Options): Promise<void>;
interface Options { depth?: number; mask: Mask; }
type Mask = (text: string) => string;
type Unused = 1;`;

it('writes schemas as data, a repeated type once, and only what the exports need', () => {
  const known = new Map([['type Mask = (text: string) => string;', 'contracts']]);
  expect(outline(REPORT, known).text.split('\n')).toEqual([
    '// In contracts: Mask',
    `export const flowSchema: Schema<{ from: { file: string; line?: number; role: "sink" | "source" | "between" }; to: Array<Like<'flowSchema.from'>> }>;`,
    'export function trace(options: Options): Promise<void>;',
    'interface Options { depth?: number; mask: Mask }',
  ]);
});

it.each([
  ['z.ZodOptional<z.ZodNumber>', 'z.ZodNumber'],
  ['z.ZodString', 'z.ZodNullable<z.ZodString>'],
  [' sink: "sink";', ''],
  ['$strip', '$strict'],
  ['depth?', 'depth'],
  ['=> string', '=> void'],
  ['Promise<void>', 'void'],
  ['export function', 'function'],
])('shows a change of %s to %s', (before, after) => {
  const changed = REPORT.replace(before, () => after);
  expect(outline(changed, new Map()).text).not.toBe(outline(REPORT, new Map()).text);
});
