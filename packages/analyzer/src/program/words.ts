/** `resetToken` and `RESET_TOKEN` are both "reset token". */
export function wordsOf(name: string): string {
  const own = name.slice(name.lastIndexOf('.') + 1);
  return own
    .replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[a-z])(?=\d$)|[_-]+/g, ' ')
    .toLowerCase()
    .trim();
}
