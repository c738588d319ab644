import { NONE, Op } from '@bug-hunter/code-index/internal';
import { HOLE } from '../resolve/constants.js';
import type { Rule } from './rule.js';

const DOWNLOAD =
  /^(?:http|ftp):\/\/(?!localhost|127\.|[\w.-]*example\.)[\w-]+\.[\w.-]+[:/]\S*\.(?:exe|msi|dmg|pkg|deb|rpm|jar|war|sh|zip|tgz|tar\.(?:gz|bz2|xz))$/i;

export const insecureDownload: Rule = {
  id: 'insecure-download',
  title: 'Program downloaded without TLS',
  description:
    'A program or an archive is fetched over plain HTTP or FTP. Anyone on the network path can ' +
    'swap it for their own.',
  help: 'Use an https:// URL, and check the file against a pinned hash.',
  severity: 'High',
  category: 'security',
  cwe: 'CWE-829',
  stride: 'Tampering',
  limits: 'It goes by the text of the URL, and does not see a hash check of the file.',
  example: {
    buggy: `export const install = (version) => fetch(\`http://downloads.acme.test/tool-\${version}.zip\`);`,
    fixed: `export const install = (version) => fetch(\`https://downloads.acme.test/tool-\${version}.zip\`);`,
  },
  run(cx) {
    const { program, constants } = cx.r;
    for (const node of program.nodes(Op.String, Op.Concat)) {
      const op = program.op(node);
      const first = op === Op.Concat ? program.operand(node, 0) : node;
      if (first === NONE || !/^(http|ftp):/.test(constants.template(first))) continue;
      const url = constants.template(node).replaceAll(HOLE, '…');
      if (!DOWNLOAD.test(url)) continue;
      cx.reportAt(node, 'nothing proves who sent this file', {
        claim: 'A program or archive is downloaded without TLS.',
        trigger: `Someone on the network answers the request for ${url} with their own file`,
      });
    }
  },
};
