import type { Channel, SinkKind } from '../models/schema.js';

/** How directly an attacker controls a source. A search prefers the highest. */
export const Rank = { None: 0, Library: 1, Indirect: 2, Remote: 3 } as const;

interface ChannelInfo {
  /** The subject of a finding's sentence. */
  name: string;
  rank: number;
  /** The kinds of sink for which it counts; by default all. */
  only?: readonly SinkKind[];
  /** Who sets it, for a source that is no request. */
  sender?: string;
  /** Its input is followed back to where it enters, as only there its schema or its sender is known. */
  hasSchema?: boolean;
  /** It brings files, and so sets what they hold. */
  isFile?: boolean;
  /** Code that reads one of these fields of the event is taken to check who sent it. */
  senderFields?: readonly string[];
}

const IN_BROWSER = ['html', 'code', 'redirect'] as const;
const OF_FILES = ['path', 'command', 'code', 'template', 'serialized', 'xml'] as const;

export const CHANNELS: Readonly<Record<Channel, ChannelInfo>> = {
  query: { name: 'A query parameter', rank: Rank.Remote },
  params: { name: 'A route parameter', rank: Rank.Remote },
  body: { name: 'The request body', rank: Rank.Remote },
  header: { name: 'A request header', rank: Rank.Remote },
  cookie: { name: 'A cookie', rank: Rank.Remote },
  url: { name: 'The request URL', rank: Rank.Remote },
  upload: { name: 'The name of an uploaded file', rank: Rank.Remote },
  file: { name: 'An uploaded file', rank: Rank.Remote, isFile: true },
  message: { name: 'A remote message', rank: Rank.Remote },
  procedure: {
    name: 'The input of a procedure',
    rank: Rank.Remote,
    sender: 'calls the procedure',
    hasSchema: true,
  },
  graphql: { name: 'A GraphQL argument', rank: Rank.Remote, sender: 'sends the query' },
  tool: {
    name: 'An argument of an MCP tool',
    rank: Rank.Remote,
    sender: 'steers the MCP client',
    hasSchema: true,
  },
  action: {
    name: 'An argument of a server action',
    rank: Rank.Remote,
    sender: 'calls the action',
    hasSchema: true,
  },
  field: { name: 'A field of the page', rank: Rank.Remote, sender: 'opens the page' },
  agent: {
    name: "An argument of an agent's tool",
    rank: Rank.Remote,
    sender: 'steers the model',
    hasSchema: true,
  },
  location: {
    name: "The page's own URL",
    rank: Rank.Remote,
    only: IN_BROWSER,
    sender: 'writes the link to this page',
  },
  'window-message': {
    name: 'A message from another window',
    rank: Rank.Remote,
    only: IN_BROWSER,
    sender: 'opens or frames this page',
    senderFields: ['origin', 'source'],
  },
  archive: {
    name: 'The name of an archive entry',
    rank: Rank.Remote,
    only: ['path', 'command'],
    sender: 'made the archive',
  },
  content: {
    name: "The content of someone else's file",
    rank: Rank.Indirect,
    only: [...OF_FILES, 'request'],
    sender: 'made the file',
    isFile: true,
  },
  download: {
    name: 'A download',
    rank: Rank.Indirect,
    only: OF_FILES,
    sender: 'serves it',
    hasSchema: true,
    isFile: true,
  },
  'file-name': {
    name: 'The name of a file',
    rank: Rank.Indirect,
    only: ['html', 'command'],
    sender: 'can create a file there',
  },
  stored: { name: 'A stored value', rank: Rank.Indirect, sender: 'can store it' },
  response: {
    name: 'Data that a server sends',
    rank: Rank.Indirect,
    only: ['html'],
    sender: 'can store data on that server',
  },
  push: {
    name: 'A message that a server passes on',
    rank: Rank.Indirect,
    only: ['html'],
    sender: 'can send messages through that server',
  },
  authored: {
    name: 'Content that a user has written',
    rank: Rank.Indirect,
    only: ['html'],
    sender: 'writes the content',
  },
  shown: {
    name: 'Text that the page shows',
    rank: Rank.Indirect,
    only: ['html'],
    sender: 'can put text on the page',
  },
  page: {
    name: 'Text that is read from the page',
    rank: Rank.Library,
    only: ['html'],
    sender: 'can put text on the page',
  },
  option: {
    name: 'An option of the plugin',
    rank: Rank.Library,
    only: ['html'],
    sender: 'configures the plugin',
  },
  parameter: { name: 'A parameter of the public API', rank: Rank.Library },
};

export function rankOf(origin: { row: { channel: Channel } } | undefined): number {
  return origin ? CHANNELS[origin.row.channel].rank : Rank.None;
}
