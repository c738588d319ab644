import { alias, derived, rows } from '../rows.js';

const SEARCHES =
  'find_all,findAll,select_one,find_parent,find_parents,find_next,find_all_next,find_previous,find_next_sibling,find_next_siblings,find_previous_sibling';

/** Beautiful Soup. Text and attributes come out with their entities decoded. */
export const soup = rows(
  alias(
    'Soup',
    '[bs4].BeautifulSoup()',
    `#Soup.{find,select,${SEARCHES}}()`,
    `#Soup.{select,find_all,findAll}()[]`,
    '#Soup.{html,head,body,title,a,img,link,meta,form,parent}',
  ),
  derived('[bs4].BeautifulSoup', '(0|markup) -> ()[]', 'decode'),
  // The code may have taken tags out of the tree before it writes the markup.
  derived('[bs4].BeautifulSoup', '(0|markup) -> ()', 'maybe'),
  derived('#Soup.{prettify,decode_contents}', 'this -> ()', 'maybe'),
  derived(`#Soup.{find,select,${SEARCHES}}`, 'this[] -> ()', 'part'),
  derived('#Soup.{get,get_text,getText}', 'this[] -> ()', 'part'),
);
