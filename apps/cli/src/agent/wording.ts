/** How an agent takes each step: by a command, or by a tool of the MCP server. */
export interface Wording {
  next: string;
  retry: string;
  submit(ticket: string): string[];
  look(ticket: string): string;
  page(ticket: string, page: number): string;
}

/** `place` holds the flags that a later command needs to find the review, already quoted. */
export function commandWording(place: string, role: string | undefined): Wording {
  const flags = (role === undefined ? '' : ` --role ${role}`) + place;
  return {
    next: `run: bug-hunter next${flags}`,
    retry: `run: bug-hunter next --retry${flags}`,
    submit: (ticket) => [
      `Answer on stdin, or add a file: bug-hunter submit ${ticket} --next${flags}`,
    ],
    look: (ticket) => `bug-hunter look ${ticket} TOOL 'INPUT AS JSON'${place}`,
    page: (ticket, page) => `bug-hunter look ${ticket} page ${page}${flags}`,
  };
}

export const MCP_WORDING: Wording = {
  next: 'call next_task',
  retry: 'call next_task with {"retry": true}',
  submit: (ticket) => [`Call submit_answer with {"ticket": "${ticket}", "answer": YOUR_OBJECT}.`],
  look: (ticket) => `the tool of that name, with "ticket": "${ticket}" added to its input`,
  page: (ticket, page) => `call read_page with {"ticket": "${ticket}", "page": ${page}}`,
};
