import { alias, derived, rows } from '../rows.js';

const SEARCHES =
  'find,children,contents,parent,parents,closest,next,nextAll,prev,prevAll,siblings,first,last,eq,filter,not,has';

/** A selection stands for its text. Text and attributes come out with their entities decoded. */
export const cheerio = rows(
  alias('CheerioRoot', '[cheerio].{load,loadBuffer}()'),
  alias('Cheerio', '#CheerioRoot.root()', `#Cheerio.{${SEARCHES}}()`),
  // A flow cannot start at the callee, so `$('a')` does not get the document.
  derived('[cheerio].{load,loadBuffer}', '(0) -> ().document'),
  derived('#CheerioRoot.root', 'this.document -> ()'),
  derived('#CheerioRoot.{text,extract}', 'this.document -> ()', 'decode'),
  derived(`#Cheerio.{${SEARCHES}}`, 'this -> ()', 'part'),
  derived('#Cheerio.{text,val}?(!0)', 'this -> ()', 'decode'),
  derived('#Cheerio.{attr,prop,data}?(!1)', 'this -> ()', 'decode'),
  derived('#Cheerio.{each,map}', 'this -> (0)<1>', 'decode'),
  // The code may have taken tags out of the tree before it writes the markup.
  derived('#CheerioRoot.html', 'this.document -> ()', 'maybe'),
  derived('#Cheerio.html?(!0)', 'this -> ()', 'maybe'),
);
