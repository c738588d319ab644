const MARK = /#.*|\\[^]|"""|'''|["'()[\]{}\n]/g;

/** Valid code of any version closes its strings and its brackets. */
export function leavesOpen(text: string): boolean {
  let [quote, depth] = ['', 0];
  MARK.lastIndex = 0;
  for (let match; (match = MARK.exec(text));) {
    const [mark] = match;
    if (quote === '') {
      if (/^["']/.test(mark)) quote = mark;
      else if (/^[([{]/.test(mark)) depth++;
      else if (/^[)\]}]/.test(mark)) depth--;
    } else if (mark.startsWith(quote)) {
      MARK.lastIndex = match.index + quote.length;
      quote = '';
    } else if (mark === '\n' && quote.length === 1) return true;
    else if (mark.startsWith('#')) MARK.lastIndex = match.index + 1;
  }
  return quote !== '' || depth > 0;
}
