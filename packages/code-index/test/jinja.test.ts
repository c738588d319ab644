import { describe, expect, test } from 'vitest';
import { parseSource } from '../src/index.js';
import { readTags } from '../src/internal.js';

const parse = (text) => parseSource({ path: 'templates/page.html', text, language: 'jinja' });

describe('Jinja and Django templates', () => {
  test('tags are split into words, without comments and verbatim text', () => {
    const text =
      '{{- a["b c"]|safe -}}{# {{ x }} #}{% raw %}{{ y {% endraw %}\r\n{% if é %}a{#id {}';
    expect(readTags(text).tags.map(({ words }) => words)).toEqual([
      ['a', '[', '"b c"', ']', '|', 'safe'],
      ['endraw'],
      ['if', 'é'],
    ]);
  });

  test('a tag knows whether it stands in the code or in the text of a script', () => {
    const text = `{{ a }}<SCRIPT nonce="{{ b }}">f({{ c }}, "it's {{ d }}"); // {{ e }}
      {{ f }}</SCRIPT>{{ g }}<script type="text/template">{{ h }}</script>`;
    const places = readTags(text).tags.map(({ script }) => script ?? 'page');
    expect(places.join(' ')).toBe('page page code text text code page page');
  });

  test('an inline script is parsed, and one that cannot be is a gap', async () => {
    expect(await parse('<script src="a.js"></script>{{ a }}')).toMatchObject({
      status: 'template',
      gaps: [],
    });
    expect(await parse('<script>go({{ a }})</script>')).toMatchObject({ calls: ['go'], gaps: [] });
    expect((await parse('{{ a }}\n<script>go(]</script>')).gaps).toMatchObject([
      { line: 2, reason: 'parse-error' },
    ]);
  });

  test('a tag that is never closed leaves the template unread', async () => {
    expect(await parse('<p>\n{{ a </p>')).toMatchObject({
      status: 'unparsable',
      detail: 'The tag on line 2 is never closed.',
    });
  });
});
