const MAX_RUN = 32;

/**
 * The lexer reads a block of comments again for each of its lines, so the end of a long block is
 * joined into one line. Offsets stay, and so does the syntax if the lines are in fact in a string.
 */
export function joinCommentRuns(text: string): string {
  let run = 0;
  let joined = '';
  let previousEnd = 0;
  for (const { 0: comment, index } of text.matchAll(/(?<=(?:^|\n)[ \t]{0,200})#[^\n]*/g)) {
    const between = text.slice(previousEnd, index);
    run = /\S/.test(between) ? 1 : run + 1;
    if (run > MAX_RUN)
      joined += text.slice(joined.length, previousEnd) + ' '.repeat(between.length);
    previousEnd = index + comment.length;
  }
  return joined + text.slice(joined.length);
}
