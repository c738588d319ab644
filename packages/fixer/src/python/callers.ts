import { argumentsFor, functionOf, isHandler } from './program/parameters.js';
import { parameterOf, reaching } from './program/scopes.js';
import { passedOn } from './program/wrappers.js';
import { decline, holdsInput, type Repair, type Site } from './site.js';

/** Where a function only runs its parameter, the fix is made in each caller that gives it input. */
export function atCallers(site: Site, fix: (site: Site) => Repair): Repair {
  const [binding] = site.node.is('identifier') ? reaching(site.node) : [];
  const parameter = binding && parameterOf(binding);
  const fn = parameter && functionOf(parameter);
  if (!parameter || !fn || !passedOn(parameter, fn)) return fix(site);
  const uses = site.repository.referencesTo(fn);
  if (uses.length === 0 || isHandler(fn)) decline('the input is the whole text that is run');
  const given = uses
    .flatMap(
      ({ role, parent }) =>
        (role === 'function' && parent && argumentsFor(parent, parameter)) ||
        decline('it is not certain who calls the function'),
    )
    .filter((one) => holdsInput(site, one));
  if (given.some(({ file }) => file !== site.node.file))
    decline('the text is built in another file');
  const repairs = given.map((node) => fix({ ...site, node }));
  if (repairs.length === 0) decline('the input cannot be followed to the call');
  return {
    edits: repairs.flatMap(({ edits }) => edits),
    summary: [...new Set(repairs.map(({ summary }) => summary))].join(' '),
  };
}
