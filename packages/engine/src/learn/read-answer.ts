import { validateInput, clipCode, maskFields, type Mask } from '@bug-hunter/contracts/internal';
import { jsonSchemaOf } from '@bug-hunter/review/internal';
import { z } from 'zod';
import { closed } from '../config.js';
import { MOST_REASON_CHARACTERS, POLICY_KEYS, nameOf, type Entry } from './learned-file.js';
import { learnedPatternSchema, learnedRowSchema } from './learned-file.js';

const MOST_IN_LIST = 200;

export interface Refusal {
  /** The row or the pattern, as it was given. */
  entry: string;
  why: string;
}

/** Each entry is judged by itself, so only the lists are checked here. */
const list = z.array(z.unknown()).max(MOST_IN_LIST).default([]);
const answerSchema = closed({ models: list, public: list, role: list });

const listOf = (field: string): z.ZodType =>
  z.array(z.object({ [field]: z.string(), reason: z.string() }));

/** A provider wants every field to be required, which no row can be held to. So a row is a string. */
export const ANSWER_JSON_SCHEMA: Record<string, unknown> = jsonSchemaOf(
  z.object({ models: listOf('row'), public: listOf('pattern'), role: listOf('pattern') }),
);

function parsedRow(row: unknown): unknown {
  try {
    return typeof row === 'string' ? JSON.parse(row) : row;
  } catch {
    return row;
  }
}

function readEntry(key: Entry['list'], given: unknown, mask: Mask): Entry | Refusal {
  const fields = z.record(z.string(), z.unknown()).safeParse(given).data;
  const subject = key === 'models' ? parsedRow(fields?.['row']) : fields?.['pattern'];
  const refuse = (why: string): Refusal => {
    const text = `${key === 'models' ? '' : `${key} `}${JSON.stringify(subject ?? given)}`;
    return { entry: clipCode(mask(text), 300), why: clipCode(mask(why), 400) };
  };
  if (subject === undefined) {
    return refuse(`An entry is {"${key === 'models' ? 'row' : 'pattern'}":…,"reason":…}.`);
  }
  if (key === 'models' && typeof subject === 'string') return refuse('The row is not JSON.');
  const said = fields?.['reason'];
  const reason =
    typeof said === 'string'
      ? clipCode(
          mask(said)
            .replace(/[\s\p{C}]+/gu, ' ')
            .trim(),
          MOST_REASON_CHARACTERS,
        )
      : said;
  const parsed =
    key === 'models'
      ? learnedRowSchema.safeParse({ row: subject, reason })
      : learnedPatternSchema.safeParse({ pattern: subject, reason });
  if (parsed.error) {
    const issues = parsed.error.issues.slice(0, 3);
    return refuse(issues.map(({ path, message }) => `${path.join('.')}: ${message}`).join('; '));
  }
  const entry = { list: key, ...parsed.data } as Entry;
  const isPlain = nameOf(maskFields(entry, (text) => mask(text))) === nameOf(entry);
  return isPlain ? entry : refuse('It holds a secret, which must not be committed.');
}

/** Sorts an answer's entries by their form. It throws when the answer as a whole has another. */
export function readAnswer(answer: unknown, mask: Mask): { entries: Entry[]; refused: Refusal[] } {
  const lists = validateInput(answer, answerSchema, {
    name: 'The answer',
    code: 'invalid-answer',
    hint: 'Write one JSON object with the lists "models", "public" and "role".',
  });
  const read = (['models', ...POLICY_KEYS] as const).flatMap((key) =>
    lists[key].map((given) => readEntry(key, given, mask)),
  );
  return {
    entries: read.filter((one) => 'list' in one),
    refused: read.filter((one) => 'why' in one),
  };
}
