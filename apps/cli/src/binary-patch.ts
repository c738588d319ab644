import { createHash } from 'node:crypto';
import { deflateSync } from 'node:zlib';
import type { FileChange } from '@bug-hunter/fixer';

const BASE_85 =
  '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~';
const LENGTHS = BASE_85.slice(10, 62);
const LONGEST_INSERT = 0x7f;
const LONGEST_COPY = 0xffff;

interface Range {
  start: number;
  end: number;
}

/**
 * A change as a Git delta. Unchanged lines, and the `secrets` of the later text, are copied from
 * the earlier file by their position, so the patch holds none of their bytes.
 */
export function binaryPatch(
  { path, before, after }: FileChange,
  secrets: readonly Range[],
): string {
  const [from, to] = [Buffer.from(before), Buffer.from(after)];
  const steps = stepsOf(before, after, secrets).flatMap(instructionsOf);
  const delta = Buffer.from([...sizeOf(from.length), ...sizeOf(to.length), ...steps]);
  const name = Buffer.from(path)
    .toString('latin1')
    .replace(/[^\w./-]/g, (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`);
  return [
    `diff --git "a/${name}" "b/${name}"`,
    `index ${blobId(from)}..${blobId(to)}`,
    'GIT binary patch',
    `delta ${delta.length}`,
    ...piecesOf(deflateSync(delta), LENGTHS.length).map(encodedLine),
    '\n',
  ].join('\n');
}

/** Bytes to insert, or a range of the earlier file's bytes. */
function stepsOf(before: string, after: string, secrets: readonly Range[]): (Buffer | Range)[] {
  const from = Buffer.from(before);
  const starts = new Map<string, number>();
  let size = 0;
  for (const line of before.split(/(?<=\n)/)) {
    if (!starts.has(line)) starts.set(line, size);
    size += Buffer.byteLength(line);
  }

  const steps: (Buffer | Range)[] = [];
  const add = (text: string, found: number = -1): void => {
    const bytes = Buffer.from(text);
    const last = steps.at(-1);
    if (found < 0) steps.push(bytes);
    else if (
      last &&
      'end' in last &&
      from.subarray(last.end, last.end + bytes.length).equals(bytes)
    ) {
      last.end += bytes.length;
    } else steps.push({ start: found, end: found + bytes.length });
  };
  let at = 0;
  for (const line of after.split(/(?<=\n)/)) {
    const end = at + line.length;
    if (starts.has(line)) add(line, starts.get(line));
    else {
      for (const secret of secrets.filter((one) => one.start < end && one.end > at)) {
        const [first, last] = [Math.max(at, secret.start), Math.min(end, secret.end)];
        add(after.slice(at, first));
        add(after.slice(first, last), from.indexOf(after.slice(first, last)));
        at = last;
      }
      add(after.slice(at, end));
    }
    at = end;
  }
  return steps;
}

function instructionsOf(step: Buffer | Range): number[] {
  if (!('end' in step))
    return piecesOf(step, LONGEST_INSERT).flatMap((piece) => [piece.length, ...piece]);
  const instructions: number[] = [];
  for (let start = step.start; start < step.end; start += LONGEST_COPY) {
    // The flags say that four bytes of offset and two of size follow.
    const copy = Buffer.alloc(7, 0xbf);
    copy.writeUInt32LE(start, 1);
    copy.writeUInt16LE(Math.min(LONGEST_COPY, step.end - start), 5);
    instructions.push(...copy);
  }
  return instructions;
}

/** Seven bits a byte, the lowest first. */
function sizeOf(size: number): number[] {
  return size < 0x80 ? [size] : [(size & 0x7f) | 0x80, ...sizeOf(size >>> 7)];
}

function piecesOf(bytes: Buffer, most: number): Buffer[] {
  const length = Math.ceil(bytes.length / most);
  return Array.from({ length }, (_, at) => bytes.subarray(at * most, (at + 1) * most));
}

function encodedLine(bytes: Buffer): string {
  const words = piecesOf(bytes, 4).map((word) => Buffer.concat([word], 4).readUInt32BE());
  const digits = words.flatMap((word) =>
    [4, 3, 2, 1, 0].map((power) => BASE_85[Math.floor(word / 85 ** power) % 85]),
  );
  return LENGTHS.charAt(bytes.length - 1) + digits.join('');
}

function blobId(bytes: Buffer): string {
  return createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex');
}
