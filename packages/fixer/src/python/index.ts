import type { Finding } from '@bug-hunter/contracts';
import { collide } from '../edits.js';
import { Declined } from '../mechanical/site.js';
import { atCallers } from './callers.js';
import { fixFilePath } from './file-path.js';
import { Origins } from './program/origins.js';
import type { Repository } from './program/repository.js';
import { fixRedirect } from './redirect.js';
import { fixShellCommand } from './shell-command.js';
import { decline, type Repair, type Site } from './site.js';
import { fixSqlQuery } from './sql-query.js';
import { frameworkOf } from './writing/frameworks.js';
import { Writer } from './writing/writer.js';
import { fixYamlLoad } from './yaml-load.js';

export { Repository } from './program/repository.js';

type Fix = (site: Site) => Repair;

const FIXES = new Map<string | undefined, Fix>([
  ['command-injection', (site) => atCallers(site, fixShellCommand)],
  ['open-redirect', fixRedirect],
  ['path-traversal', fixFilePath],
  ['sql-injection', (site) => atCallers(site, fixSqlQuery)],
  ['unsafe-deserialization', fixYamlLoad],
]);

/** The edits to the finding's own Python file that repair it, or why none is safe. */
export async function fixPython(
  finding: Finding,
  repository: Repository,
): Promise<Repair | { declined: string }> {
  const fix = FIXES.get(finding.ruleId);
  if (!fix) return { declined: 'There is no mechanical fix for it.' };
  try {
    return await repository.ask(() => repair(fix, finding, repository));
  } catch (error) {
    if (error instanceof Declined) return { declined: `No safe mechanical fix: ${error.message}.` };
    if (error instanceof RangeError)
      return { declined: 'Its code is nested too deeply to follow.' };
    throw error;
  }
}

function repair(fix: Fix, finding: Finding, repository: Repository): Repair {
  const node = repository.nodeAt(finding.location) ?? decline('its place is not one expression');
  const steps = finding.trace ?? [];
  // A finding may stand at the call of a helper, which takes its values in a way of its own.
  if (steps.some(({ role, location }) => role === 'sink' && repository.nodeAt(location) !== node)) {
    decline('the value is handed to a helper, which does the harm elsewhere');
  }
  const trace = steps.flatMap(({ location }) => repository.nodeAt(location) ?? []);
  const inputs = steps
    .filter(({ role, note }) => role === 'source' || note.endsWith('is read back'))
    .flatMap(({ location }) => repository.nodeAt(location) ?? []);
  const origins = new Origins(repository, inputs);
  const writer = new Writer(node, frameworkOf(repository, node, trace[0]));
  const made = fix({
    finding,
    node,
    trace,
    repository,
    writer,
    originsOf: (one) => origins.of(one),
  });
  const edits = writer.finish(made.edits);
  return collide(edits, edits) ? decline('its edits overlap') : { ...made, edits };
}
