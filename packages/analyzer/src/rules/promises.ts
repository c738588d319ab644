import { Flag, Op, pythonForm } from '@bug-hunter/code-index/internal';
import type { Lead } from '../evidence/lead.js';
import type { RuleContext } from '../rule-context.js';
import { ineffectiveAccessCheck, leadOfLapse } from './access/ineffective-check.js';
import type { Rule } from './rule.js';

/** Dictionaries, lists, sets and maps have these too. */
const OF_COLLECTIONS =
  /^(?:update|append|extend|add|remove|discard|clear|pop|get|find|has|delete)$/;

/** Whether the call may be on a collection, which is easily mixed up with the objects in it. */
function mayBeOnCollection({ r: { program, pointsTo } }: RuleContext, call: number): boolean {
  const isCollection = (token: number): boolean =>
    program.op(token) === Op.Object || program.op(token) === Op.Array;
  const tokens = pointsTo.tokens(program.operand(call, 1));
  return (
    OF_COLLECTIONS.test(program.spelling(call)) && tokens.length > 1 && tokens.some(isCollection)
  );
}

/** The calls with one of these flags that can only run async functions, each with one of those. */
function* asyncCalls(cx: RuleContext, flags: number[]): Generator<[call: number, fn: number]> {
  const { program, calls } = cx.r;
  for (const call of program.nodes(Op.Call)) {
    if (!program.hasFlag(call, ...flags)) continue;
    // Callers that we do not see may pass any function.
    const callees = program.candidates(program.operand(call, 0));
    if (callees.some((callee) => program.op(callee) === Op.Parameter)) continue;
    const targets = calls.targets.get(call);
    const isAsync = targets.every(
      ({ fn, kind }) => kind === 'direct' && program.hasFlag(fn, Flag.Async),
    );
    if (isAsync && targets[0] && !mayBeOnCollection(cx, call)) yield [call, targets[0].fn];
  }
}

function promiseLead(
  { locator }: RuleContext,
  call: number,
  fn: number,
  words: Pick<Lead, 'claim' | 'trigger' | 'questions'>,
  noun: string = 'promise',
): Lead {
  const anchor = locator.step('sink', call, `this ${noun} is not awaited`);
  const trace = [locator.step('source', fn, 'this function is async'), anchor];
  return { ...words, node: call, tier: 'shown', trace, anchor };
}

export const missingAwait: Rule = {
  id: 'missing-await',
  title: 'Async result used without await',
  description:
    'The result of an async function is tested or computed with before it is awaited. A ' +
    'promise is always truthy, whatever it resolves to. In Python, a coroutine that is dropped ' +
    'never runs at all. Where it is the access check of a route, the finding is CWE-863.',
  help: 'Await the call.',
  severity: 'High',
  category: 'concurrency',
  cwe: 'CWE-252',
  limits:
    'The callee must resolve to async functions of the repository. The result is followed ' +
    'through one `const` only. Python functions with a decorator are skipped.',
  example: {
    buggy: `const isAllowed = async (user) => user.admin;
export async function remove(user, item) {
  if (isAllowed(user)) item.remove();
}`,
    fixed: `const isAllowed = async (user) => user.admin;
export async function remove(user, item) {
  if (await isAllowed(user)) item.remove();
}`,
  },
  alsoFor: {
    python: pythonForm(
      'Await the call, or hand it to asyncio.create_task.',
      `async def save(item):\n    await item.write()\n\nasync def close(item):\n    save(item)`,
      '    save(',
      '    await save(',
    ),
  },
  run(cx) {
    const { asyncCall, falseValues } = cx.r.language;
    const noun = asyncCall.gives;
    for (const [call, fn] of asyncCalls(
      cx,
      asyncCall.lazy ? [Flag.Tested, Flag.Discarded] : [Flag.Tested],
    )) {
      const check = cx.siblings.lapses.get(call);
      const [ofAccess] = check ? leadOfLapse(cx, check.lapse, check.entrances) : [];
      if (ofAccess) {
        const { category, cwe, stride } = ineffectiveAccessCheck;
        cx.report(ofAccess, { ...missingAwait, category, cwe, ...(stride && { stride }) });
        continue;
      }
      const result = `The ${noun} from \`${cx.locator.quote(call)}\``;
      const words = cx.r.program.hasFlag(call, Flag.Tested)
        ? {
            claim: `${result} is used in place of its result.`,
            trigger: `When the call resolves to ${falseValues}, the code still sees a ${noun}, which is truthy`,
          }
        : {
            claim: `${result} is never awaited.`,
            trigger: 'Whenever this line runs, the body of the function does not',
          };
      const lead = promiseLead(cx, call, fn, words, noun);
      cx.report(lead);
    }
  },
};

export const promiseEscapesTry: Rule = {
  id: 'promise-escapes-try',
  title: 'Promise returned from try without await',
  description:
    'A promise that is returned without `await` settles after its `try` has ended: the ' +
    '`catch` misses its failure, and the `finally` frees what it still uses.',
  help: 'Write return await.',
  severity: 'Medium',
  category: 'error-handling',
  cwe: 'CWE-755',
  limits:
    'The callee must resolve to async functions of the repository. If the `catch` also serves ' +
    'other code, the result is a hypothesis.',
  example: {
    buggy: `const load = async (store) => store.read();
export async function settings(store) {
  try {
    return load(store);
  } catch {
    return {};
  }
}`,
    fixed: `const load = async (store) => store.read();
export async function settings(store) {
  try {
    return await load(store);
  } catch {
    return {};
  }
}`,
  },
  run(cx) {
    const flags = [Flag.OutlivesCatch, Flag.OutlivesSharedCatch, Flag.OutlivesFinally];
    for (const [call, fn] of asyncCalls(cx, flags)) {
      const code = `\`${cx.locator.quote(call)}\``;
      const lead = promiseLead(cx, call, fn, {
        claim: `The promise from ${code} leaves the try block before it settles.`,
        trigger: cx.r.program.hasFlag(call, Flag.OutlivesFinally)
          ? 'As soon as the call waits, the finally block frees what it is still using'
          : 'When the call rejects, the catch block does not run and the caller gets the error',
        questions: cx.r.program.hasFlag(call, Flag.OutlivesSharedCatch)
          ? [`Should the catch block also handle a failure of ${code}?`]
          : [],
      });
      cx.report(lead);
    }
  },
};
