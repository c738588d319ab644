// Usage: node wrappers.mjs CASE_FOLDER read|review ARGS...
import { CaseFolder } from './case-folder.js';
import { read } from './read.js';
import { review } from './review.js';

const [path = '', wrapper, ...args] = process.argv.slice(2);
const folder = new CaseFolder(path);
const reply = wrapper === 'read' ? read(folder, args) : review(folder, args);
folder.append(wrapper === 'read' ? 'baseline' : 'review', args, reply);
process.stdout.write(reply.text);
process.exitCode = reply.exitCode;
