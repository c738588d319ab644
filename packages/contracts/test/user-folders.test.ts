import { join, resolve } from 'node:path';
import { expect, it } from 'vitest';
import { userStateFolder } from '../src/user-folders.js';

it("the state folder is the platform's, and never a relative one", () => {
  const home = resolve('/home/u');
  const env = { HOME: home, LOCALAPPDATA: join(home, 'Local'), XDG_STATE_HOME: 'state' };
  expect(userStateFolder(env, 'linux')).toBe(join(home, '.local/state/bug-hunter'));
  expect(userStateFolder(env, 'darwin')).toBe(join(home, 'Library/Application Support/bug-hunter'));
  expect(userStateFolder(env, 'win32')).toBe(join(home, 'Local/bug-hunter'));
});
