import { Op, NONE } from '@bug-hunter/code-index/internal';
import { wordsOf } from '../program/words.js';
import type { Resolution } from '../resolve/resolution.js';
import type { Rule } from './rule.js';
import { purposeOf } from './shared/purpose-of-test.js';

const DOMAIN = /^(https?:\/\/)?(?:[a-z\d-]+\.)+(?:com|org|net|io|dev|app|edu|gov)$/i;
const SUBJECT = /\b(?:origins?|referr?er|redirect|return)\b|^host ?(?:name)?$/;

/** An address that passes the call's test without being the domain that it names. */
function bypassOf({ program, constants }: Resolution, call: number): string | undefined {
  const method = program.spelling(call);
  if (!/^(includes|indexOf|startsWith|endsWith)$/.test(method)) return undefined;
  const subject = program.operand(call, 1);
  if (subject === NONE || !SUBJECT.test(wordsOf(program.spelling(subject)))) return undefined;
  const domain = constants.text(program.argument(call, 0)) ?? '';
  const [matched, scheme] = DOMAIN.exec(domain) ?? [];
  if (!matched || constants.members(subject).length > 0) return undefined;
  if (method !== 'endsWith') return `${domain}.evil.example`;
  return scheme ? undefined : `evil${domain}`;
}

export const incompleteHostCheck: Rule = {
  id: 'incomplete-host-check',
  title: 'Incomplete host check',
  description:
    'An origin, a referrer or a redirect target is tested for a trusted domain as a substring. ' +
    'Anyone can register a domain that starts or ends with the same text.',
  help: 'Parse the URL and compare its whole host name, or test for the domain with a dot before it.',
  severity: 'Medium',
  category: 'security',
  cwe: 'CWE-20',
  stride: 'Spoofing',
  limits:
    'It goes by the name of the tested value, and only for domains that are written out. A test that turns away what it matches is not reported.',
  example: {
    buggy: `export const isTrusted = (origin) => origin.endsWith('example.com');`,
    fixed: `export const isTrusted = (origin) => origin.endsWith('.example.com');`,
  },
  run(cx) {
    const { program } = cx.r;
    for (const call of program.nodes(Op.Call, Op.New)) {
      const bypass = bypassOf(cx.r, call);
      if (bypass === undefined) continue;
      const purpose = purposeOf(cx.r, call);
      // One more address that a block-list stops is no way past it.
      if (purpose === 'blocks') continue;
      // A host name or a referrer is as often tested to pick a behaviour as to grant trust.
      const name = program.spelling(program.operand(call, 1));
      const isInDoubt = /^host/i.test(name) || (purpose === 'chooses' && /referr?er/i.test(name));
      cx.reportAt(call, 'another domain passes this test', {
        claim: 'A host is checked by a substring.',
        trigger: `The address ${bypass}`,
        questions: isInDoubt ? ['Does this test decide whether to trust the host?'] : [],
      });
    }
  },
};
