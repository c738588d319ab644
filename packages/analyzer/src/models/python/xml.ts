import { alias, escaper, rows, sink } from '../rows.js';

const PARSER = '#Lxml.XMLParser';
const EXTERNAL = 'feature_external_ges|http://xml.org/sax/features/external-general-entities';

export const xml = rows(
  alias('Lxml', '[lxml].{etree,objectify}'),
  alias(
    'EntityParser',
    `${PARSER}?(resolve_entities=true)()`,
    `${PARSER}?(!resolve_entities=false|internal)?(load_dtd)()`,
    `${PARSER}?(!resolve_entities=false|internal)?(no_network=false)()`,
  ),
  sink('xml', `*.setFeature?(0=${EXTERNAL})?(1=true|1)(this)`, 'enables'),
  alias('DefaultParser', `${PARSER}?(!resolve_entities=true|false|0|internal)()`),
  alias('LxmlReader', '#Lxml.{fromstring,XML,parse}'),
  sink('xml', '#LxmlReader(0)', 'by-parser'),
  sink('xml', '#Lxml.parse(0)<file>', 'by-parser'),
  sink('xml', '[xml].dom.{pulldom,minidom}.{parse,parseString}(0)', 'by-parser'),
  sink('xml', '[xml].sax.make_parser().{parse,feed}(0)', 'by-parser'),
  sink('xml', `${PARSER}().feed(0)`, 'by-parser'),

  alias(
    'ElementTree',
    '#Lxml',
    '[xml].etree.{ElementTree,cElementTree}',
    '[defusedxml].ElementTree',
  ),
  alias('XmlElement', '#ElementTree.{fromstring,XML,parse}()', '#XmlElement.{getroot,find}()'),
  escaper('[xml].sax.saxutils.escape', '<>', 'html', 'xml'),
);
