import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseSource, triage } from '../src/index.js';
import { indexOf } from './memory-repository.js';
import { SAMPLES } from './samples.js';

describe.each(SAMPLES)('$main', ({ main, files, outline, signals, dependencies }) => {
  const text = files[main] ?? '';

  it('gives symbols with ranges, and signals', async () => {
    const parsed = await parseSource({ path: main, text });
    expect(parsed).toMatchObject({ signals, gaps: [] });
    expect(parsed.status).toBe(/\.(?:py|go)$/.test(main) ? 'parsed' : 'indexed');
    expect(
      parsed.symbols.map(
        (s) => `${s.exported ? '+' : '-'}${s.kind} ${s.qualifiedName} ${s.lineStart}-${s.lineEnd}`,
      ),
    ).toEqual(outline);
    expect(structuredClone(parsed)).toEqual(parsed);
  });

  it('S1: counts offsets in UTF-16 units, whatever the line ending', async () => {
    const bodies = async (source: string): Promise<string[]> => {
      const { symbols } = await parseSource({ path: main, text: source });
      return symbols.map(
        (s) => `${s.lineStart} ${source.slice(s.start, s.end).replaceAll('\r', '')}`,
      );
    };
    const wide = text.replace('NOTE', `é${'😀'.repeat(6000)}`).replaceAll('\n', '\r\n');
    expect(await bodies(wide)).toEqual(await bodies(text));
  });

  it('S2: links the files, and puts the handler first', async () => {
    const index = await indexOf(files);
    expect(index.files[main]?.dependencies).toEqual(dependencies);
    for (const path of dependencies) expect(index.files[path]?.dependents).toContain(main);
    expect(triage(index).scanOrder[0]).toBe(main);
  });

  it('keeps symbols inside the text of a damaged file', async () => {
    const offset = fc.nat(text.length);
    await fc.assert(
      fc.asyncProperty(offset, offset, async (cut, resume) => {
        const damaged = text.slice(0, cut) + text.slice(resume);
        const { status, symbols } = await parseSource({ path: main, text: damaged });
        expect(['parsed', 'indexed']).toContain(status);
        for (const { name, start, end } of symbols)
          expect(damaged.slice(start, end)).toContain(name);
      }),
      { seed: 1, numRuns: 30 },
    );
  });
});
