import { posix } from 'node:path';
import { memoized, remember } from '@bug-hunter/contracts/internal';
import { z } from 'zod';
import type { Program } from '../program/program.js';
import { REQUIREMENT_FILES, oldestVersion } from './requirements.js';

const ranges = z.record(z.string(), z.string()).catch({});
const manifestSchema = z.object({ dependencies: ranges, devDependencies: ranges });

/** The versions that manifests ask for. The nearest `package.json` that names a package decides. */
export class Versions {
  private readonly oldest: Map<string, [number, number] | undefined> = new Map();

  constructor(
    private readonly program: Program,
    private readonly read: (path: string) => string,
  ) {}

  /** Whether the code at `node` asks for a version from `major.minor` on; nothing if it does not say. */
  isAtLeast(node: number, name: string, major: number, minor: number = 0): boolean | undefined {
    for (let dir = this.program.moduleOf(node).path; dir !== posix.dirname(dir);) {
      dir = posix.dirname(dir);
      const range = this.manifest(dir).get(name);
      if (range === undefined) continue;
      const [, first, second = 0] = /^[\^~=v]?(\d+)(?:\.(\d+))?[\w.*-]*$/.exec(range) ?? [];
      if (first === undefined) return undefined;
      return Number(first) === major ? Number(second) >= minor : Number(first) > major;
    }
    return undefined;
  }

  /** Whether a Python project admits a version before `major.minor`; nothing if it does not say. */
  allowsBefore(node: number, name: string, major: number, minor: number = 0): boolean | undefined {
    for (let dir = this.program.moduleOf(node).path; dir !== posix.dirname(dir);) {
      dir = posix.dirname(dir);
      const oldest = this.oldestIn(dir, name);
      if (oldest) return oldest[0] === major ? oldest[1] < minor : oldest[0] < major;
    }
    return undefined;
  }

  private oldestIn(dir: string, name: string): [number, number] | undefined {
    return remember(this.oldest, `${name} ${dir}`, () => {
      const texts = REQUIREMENT_FILES.map((file) => this.read(posix.join(dir, file)));
      return texts.map((text) => oldestVersion(text, name)).find(Boolean);
    });
  }

  private readonly manifest = memoized((dir: string): ReadonlyMap<string, string> => {
    try {
      const manifest = manifestSchema.parse(JSON.parse(this.read(posix.join(dir, 'package.json'))));
      return new Map(Object.entries({ ...manifest.devDependencies, ...manifest.dependencies }));
    } catch {
      // A manifest that is absent or broken leaves the answer to the one above it.
      return new Map();
    }
  });
}
