import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { parseJson, readJsonFile } from '../src/index.js';
import { normalizePath } from '../src/internal.js';

const schema = z.object({ checks: z.array(z.object({ id: z.string() })) });
const source = { name: 'plan.json' };
const TEXT = '{\r\n"checks": [{ "id": "café" }]\r\n}\r\n';

describe('JSON input', () => {
  it.each([
    ['UTF-8 with a BOM', Buffer.from(`\uFEFF${TEXT}`)],
    ['UTF-16LE', Buffer.from(`\uFEFF${TEXT}`, 'utf16le')],
    ['UTF-16BE', Buffer.from(`\uFEFF${TEXT}`, 'utf16le').swap16()],
    ['a string with a BOM', `\uFEFF${TEXT}`],
  ])('reads %s', (_, input) => {
    expect(parseJson(input, schema, source)).toEqual({ checks: [{ id: 'café' }] });
  });

  it.each([
    ['{"checks":[{"id":1}]}', /^plan\.json is not valid: checks\[0\]\.id: /],
    ['{\n"checks":[],\n}', /^plan\.json is not JSON: .* at line 3, column 1/],
    [' \n', /^plan\.json is not JSON: it is empty/],
  ])('names the file and the place in %j', (text, message) => {
    expect(() => parseJson(text, schema, source)).toThrow(message);
  });

  it('names a merge conflict as the cause', () => {
    const text = '{\n<<<<<<< HEAD\n"checks":[]\n=======\n>>>>>>> main\n}';
    expect(() => parseJson(text, schema, source)).toThrow(
      expect.objectContaining({ hint: expect.stringContaining('merge conflict') }),
    );
  });

  it('says why a file cannot be read', () => {
    expect(() => readJsonFile('absent.json', schema)).toThrow(/absent\.json .* no such file/);
    expect(() => readJsonFile('.', schema)).toThrow(/it is a folder/);
  });

  it('gives Windows paths our spelling', () => {
    expect(normalizePath('.\\src\\lib\\..\\a.ts')).toBe('src/a.ts');
  });
});
