import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fill, splitCommand } from '../src/command-template.js';
import { commandWorker } from '../src/index.js';

test.each([
  [`a  'b c' "d \\" e" f\\ g ''`, 'linux', ['a', 'b c', 'd " e', 'f g', '']],
  [`a '|' $HOME *`, 'linux', ['a', '|', '$HOME', '*']],
  ['C:\\bin\\w.exe "C:\\My Files\\"', 'win32', ['C:\\bin\\w.exe', 'C:\\My Files\\']],
] as const)('splits %s', (text, platform, words) => {
  expect(splitCommand(text, platform)).toEqual(words);
});

test('no value adds an argument or is read as a placeholder', () => {
  const value = fc.array(fc.constantFrom(' ', "'", '"', '\\', '$&', '{chunkId}', ';', 'a'));
  fc.assert(
    fc.property(value, (parts) => {
      const text = parts.join('');
      const words = splitCommand(`w {chunkId} "--in={chunkId}"`, 'linux');
      expect(fill(words, () => text)).toEqual(['w', text, `--in=${text}`]);
    }),
    { seed: 1 },
  );
});

test.each([
  ['w {findingsJson} {finding}', 'unknown placeholder {finding}'],
  ['w {chunkId}', 'has no {findingsJson}'],
  ['w "{findingsJson}', 'never closes a "'],
  ['w > {findingsJson}', 'uses >, but runs without a shell'],
  ['./absent {findingsJson}', '"./absent", which was not found'],
])('refuses %s', (command, problem) => {
  expect(() => commandWorker({ command, cwd: '.', env: {} })).toThrow(problem);
});
