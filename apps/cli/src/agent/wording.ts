/** How an agent takes each step: by a command, or by a tool of the MCP server. */
export interface Wording {
  next: string;
  retry: string;
  submit(ticket: string): string[];
  look(ticket: string): string;
  /** What to do when the agent's host shows only a part of a long task. */
  whenCut?: string;
}

/** `flags` are those that a later command needs to find the review, already quoted. */
export function commandWording(flags: string): Wording {
  return {
    next: `run: bug-hunter next${flags}`,
    retry: `run: bug-hunter next --retry${flags}`,
    submit: (ticket) => [
      'Save it outside the repository, or in its .bug-hunter folder, and run:',
      `  bug-hunter submit ${ticket} FILE${flags}`,
      'Without FILE, the answer is read from stdin.',
    ],
    look: (ticket) => `bug-hunter look ${ticket} TOOL 'INPUT AS JSON'${flags}`,
    whenCut: `run "bug-hunter next --output FILE${flags}" and read that file`,
  };
}

export const MCP_WORDING: Wording = {
  next: 'call next_task',
  retry: 'call next_task with {"retry": true}',
  submit: (ticket) => [`Call submit_answer with {"ticket": "${ticket}", "answer": YOUR_OBJECT}.`],
  look: (ticket) => `the tool of that name, with "ticket": "${ticket}" added to its input`,
};
