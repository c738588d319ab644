import { rows, sink } from '../rows.js';

const LIBXML = '[libxmljs|libxmljs2].{parseXml,parseXmlString,parseXmlAsync}';

export const xml = rows(
  sink('xml', `${LIBXML}?(1.noent)(0)`),
  sink('xml', `${LIBXML}?(1.replaceEntities)(0)`),
  sink('xpath', `${LIBXML}().{get,find}(0)`),
  sink('xpath', '[xpath].{select,select1,evaluate}(0)'),
  sink('xpath', '[xpath].useNamespaces()(0)'),
);
