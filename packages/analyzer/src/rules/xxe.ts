import { NONE } from '@bug-hunter/code-index/internal';
import type { Sink } from '../resolve/library-uses.js';
import type { Resolution } from '../resolve/resolution.js';
import { SAFE } from '../taint/state.js';
import { flowRule } from './flow-rule.js';
import { flaskExample } from './shared/flask-example.js';
import { mayLack, versionQuestion, type Fix } from './shared/old-defaults.js';

const LXML: Fix = ['lxml', 5, 0];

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
      (enabled.includes(constants.definition(value)) || r.isA(value, 'EntityParser')),
  );
}

/** Whether the call uses a parser of lxml's whose entities are left as they are. */
function usesDefault(r: Resolution, { site, row }: Sink): boolean {
  const { program } = r;
  if (row.variety !== 'by-parser' || !r.isA(program.operand(site, 0), 'LxmlReader')) return false;
  const parsers = [program.argument(site, 1), program.keyword(site, 'parser')];
  return parsers.every((parser) => parser === NONE || r.isA(parser, 'DefaultParser'));
}

export const xxe = flowRule({
  id: 'xxe',
  isFixedAtSink: true,
  title: 'XML external entities',
  description:
    'Input is read by an XML parser that loads external entities, so whoever supplies it makes ' +
    'the server read its own files or send requests.',
  help: 'Leave the noent option off.',
  severity: 'High',
  cwe: 'CWE-611',
  stride: 'InfoDisclosure',
  limits:
    'The code must switch entities on, or its requirements must admit lxml before 5, where they are on by default. With no version named, that is a hypothesis. Entity expansion is not reported.',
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
  isExposed: (r, sink) =>
    loadsEntities(r, sink) || (usesDefault(r, sink) && mayLack(r, sink.site, LXML)),
  weigh: (r, { sink }) => ({
    question: loadsEntities(r, sink) ? undefined : versionQuestion(r, sink.site, LXML),
  }),
  policy: {
    kind: 'xml',
    vectors: {
      entity: {
        payload: '<!DOCTYPE a [<!ENTITY b SYSTEM "file:///etc/passwd">]><a>&b;</a>',
        samples: ['<!DOCTYPE a [<!ENTITY b SYSTEM "c">]>'],
        live: /<!ENTITY/,
        needs: '<!',
      },
    },
    initial: () => ['entity', 'text'],
    // Entities can be declared only before the root element.
    concat: (state, before) => (/<\w/.test(before) ? SAFE : state),
  },
});
