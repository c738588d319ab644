import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto';
import { BugHunterError } from '@bug-hunter/contracts';

const CIPHER = 'aes-256-gcm';
const VERSION = 'v1';

function keyFor(secret: string, id: string, url: string): Buffer {
  return Buffer.from(hkdfSync('sha256', secret, url, `bug-hunter credentials ${id}`, 32));
}

/** The result opens only for the same scan and URL, so it cannot be sent to another host. */
export function seal(credentials: string, secret: string, id: string, url: string): string {
  const nonce = randomBytes(12);
  const cipher = createCipheriv(CIPHER, keyFor(secret, id, url), nonce);
  const body = Buffer.concat([cipher.update(credentials, 'utf8'), cipher.final()]);
  const parts = [nonce, cipher.getAuthTag(), body].map((part) => part.toString('base64'));
  return [VERSION, ...parts].join('.');
}

export function unseal(sealed: string, secret: string, id: string, url: string): string {
  const part = (at: number): Buffer => Buffer.from(sealed.split('.')[at] ?? '', 'base64');
  try {
    const cipher = createDecipheriv(CIPHER, keyFor(secret, id, url), part(1), {
      authTagLength: 16,
    });
    cipher.setAuthTag(part(2));
    return Buffer.concat([cipher.update(part(3)), cipher.final()]).toString('utf8');
  } catch {
    throw new BugHunterError('wrong-secret', "This worker cannot decrypt the URL's credentials.", {
      hint: 'Give every server and worker the same secret, then submit the scan again.',
    });
  }
}
