import { LineMap } from '@bug-hunter/contracts';
import fc from 'fast-check';
import { get_encoding as getEncoding } from 'tiktoken';
import { afterAll, describe, expect, it } from 'vitest';
import { createTokenCounter, decode } from '../src/index.js';

describe('decode', () => {
  it('gives the same text in every encoding', () => {
    const property = fc.property(fc.string({ unit: 'grapheme', maxLength: 10 }), (tail) => {
      const text = `${'use(1);\r\n'.repeat(20)}// ${tail}`;
      const wide = Buffer.from(`\ufeff${text}`, 'utf16le');
      expect(decode(Buffer.from(text))).toEqual({ text, encoding: 'utf-8', bom: false });
      for (const bytes of [Buffer.from(`\ufeff${text}`), wide, Buffer.from(wide).swap16()]) {
        expect(decode(bytes)).toMatchObject({ text, bom: true });
      }
    });
    fc.assert(property, { seed: 1 });
  });

  it('loses only the bytes that do not fit', () => {
    const mixed = Buffer.concat([Buffer.from('"café"', 'latin1'), Buffer.from('+"thé"')]);
    expect(decode(mixed).text).toBe('"caf\ufffd"+"thé"');
    expect(decode(Uint8Array.of(0xfe, 0xff, 0, 97, 0)).text).toBe('a\ufffd');
  });

  it('keeps line 7 of a CRLF file with a BOM and no final newline', () => {
    const lines = new LineMap(decode(Buffer.from(`\ufeff${'a\r\n'.repeat(6)}exec(cmd)`)).text);
    expect([lines.count, lines.line(1), lines.line(7)]).toEqual([7, 'a', 'exec(cmd)']);
  });
});

describe('token counts', async () => {
  const counter = await createTokenCounter();
  afterAll(() => counter.close());

  it("C1: equal tiktoken's own", () => {
    const encoder = getEncoding('o200k_base');
    const words = [
      'getHTTPUrl',
      "DON'T",
      "we're",
      '  ',
      '\t',
      '\r\n',
      '});\n//',
      '12345',
      '<|endoftext|>',
      '日本語',
      'É',
    ];
    const part = fc.oneof(
      fc.constantFrom(...words),
      fc.string(),
      fc.string({ unit: 'grapheme', maxLength: 1 }),
    );
    const property = fc.property(fc.array(part), (parts) => {
      expect(counter.count(parts.join(''))).toBe(encoder.encode_ordinary(parts.join('')).length);
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
    encoder.free();
  });

  it.each(['a', 'A', ' ', '😀', '語'])('survive a 2 MB run of %j', (character) => {
    const slices = 4096 / character.length ** 2;
    expect(counter.count(character.repeat(512 * slices))).toBe(
      slices * counter.count(character.repeat(512)),
    );
  });
});
