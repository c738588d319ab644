// Gives every package the same cached targets, so that a new one needs no configuration.
import { posix } from 'node:path';

/** @param {string} folder @returns {import('@nx/devkit').ProjectConfiguration} */
function describeProject(folder) {
  return {
    root: folder,
    // Nx forbids importing an "application", but the CLI loads the HTTP app. Tags draw the lines.
    projectType: 'library',
    targets: {
      build: {
        command: 'node ../../tools/build-publishable.mjs',
        options: { cwd: folder },
        dependsOn: ['^build'],
        inputs: ['production', '^production', 'buildTools'],
        outputs: ['{projectRoot}/dist'],
        cache: true,
      },
      test: {
        command: `vitest run ${folder}/test/ --maxWorkers=1`,
        dependsOn: ['build'],
        inputs: ['default', '^production', 'buildTools', 'testTools'],
        cache: true,
      },
      lint: {
        command: `eslint ${folder} --max-warnings=0`,
        inputs: ['default', '^production', 'lintTools'],
        cache: true,
      },
      typecheck: {
        command: `tsc -p ${folder}`,
        inputs: ['production', '^production'],
        cache: true,
      },
    },
  };
}

/** @type {import('@nx/devkit').CreateNodes} */
export const createNodes = [
  '{packages,apps}/*/package.json',
  (manifests) =>
    manifests.map((manifest) => {
      const folder = posix.dirname(manifest);
      return [manifest, { projects: { [folder]: describeProject(folder) } }];
    }),
];
