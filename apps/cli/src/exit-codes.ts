export const EXIT = {
  clean: 0,
  findings: 1,
  error: 2,
  incomplete: 3,
} as const;
