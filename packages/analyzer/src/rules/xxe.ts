import { NONE } from '@bug-hunter/code-index/internal';
import type { Sink } from '../resolve/library-uses.js';
import type { Resolution } from '../resolve/resolution.js';
import { Bit } from '../taint/policy.js';
import { flowRule } from './flow-rule.js';
import { flaskExample } from './shared/flask-example.js';
import { isA } from './shared/library-facts.js';

/** Whether the parser that the call uses has been told to load external entities. */
function loadsEntities(r: Resolution, { site, row }: Sink): boolean {
  if (row.variety !== 'by-parser') return row.variety !== 'enables';
  const { program, library, constants } = r;
  const enabled = library.sinks
    .get('xml')
    .filter((sink) => sink.row.variety === 'enables')
    .map(({ node }) => constants.definition(node));
  return [...program.operands(site, 1), program.keyword(site, 'parser')].some(
    (value) =>
      value !== NONE &&
      (enabled.includes(constants.definition(value)) || isA(r, value, 'EntityParser')),
  );
}

export const xxe = flowRule({
  id: 'xxe',
  title: 'XML external entities',
  description:
    'Input is read by an XML parser that loads external entities, so whoever supplies it makes ' +
    'the server read its own files or send requests.',
  help: 'Leave the noent option off.',
  severity: 'High',
  category: 'security',
  cwe: 'CWE-611',
  stride: 'InfoDisclosure',
  limits:
    'The code must switch entities on. The unsafe defaults of lxml before 5 and of Python before 3.7.1 are not reported, and neither is entity expansion.',
  example: {
    buggy: `import { parseXml } from 'libxmljs2';

export const read = (req, res) => res.json(parseXml(req.body.xml, { noent: true }).root().text());`,
    fixed: `import { parseXml } from 'libxmljs2';

export const read = (req, res) => res.json(parseXml(req.body.xml).root().text());`,
  },
  alsoFor: {
    python: {
      help: 'Pass resolve_entities=False, leave feature_external_ges off, or parse with defusedxml.',
      example: flaskExample(
        'from lxml import etree',
        'etree.fromstring(request.data, etree.XMLParser(resolve_entities=True)).attrib',
        'etree.fromstring(request.data, etree.XMLParser(resolve_entities=False)).attrib',
      ),
    },
  },
  reaches: 'reaches an XML parser that loads external entities',
  sinkNote: 'the entities that this text declares are loaded',
  payloads: ['<!DOCTYPE a [<!ENTITY b SYSTEM "file:///etc/passwd">]><a>&b;</a>'],
  isExposed: loadsEntities,
  policy: {
    kind: 'xml',
    vectors: [
      { samples: ['<!DOCTYPE a [<!ENTITY b SYSTEM "c">]>'], live: /<!ENTITY/, needs: '<!' },
    ],
    initial: () => 1 | Bit.Text,
    // Entities can be declared only before the root element.
    concat: (state, before) => (/<\w/.test(before) ? 0 : state),
  },
});
