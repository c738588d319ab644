import { rows, sink } from '../rows.js';

const LIBXML = '[libxmljs|libxmljs2].{parseXml,parseXmlString,parseXmlAsync}';

export const xml = rows(
  sink('xml', `${LIBXML}?(1.noent)(0)`),
  sink('xml', `${LIBXML}?(1.replaceEntities)(0)`),
);
