/** No option of these takes a command, although `-c` and `-e` do in many other programs. */
export const RUNS_NOTHING: RegExp = /^(wc|head|tail|cut|uniq|[ef]?grep|ls|du|stat|ping6?)$/;

/** The first argument of these says what they do. */
export const HAS_SUBCOMMANDS: RegExp =
  /^(git|hg|svn|tar|7z|openssl|systemctl|service|apt(-get)?|aws|gcloud|gh|ip)$/;

/** A value with such a name may hold several of a program's arguments. */
export const MANY_WORDS: RegExp =
  /^(args?|arguments|argv|opts?|options?|flags?|params?|parameters|cmd|command|script|code|glob|pattern)$/;
