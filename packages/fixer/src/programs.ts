/** No option of these takes a command, although `-c` and `-e` do in many other programs. */
export const RUNS_NOTHING: RegExp = /^(wc|head|tail|cut|uniq|[ef]?grep|ls|du|stat|ping6?)$/;
