import { role, rows } from '../rows.js';

const CONFIG = '[crypto/tls|github.com/refraction-networking/utls].Config()';
const SSH = '[golang.org/x/crypto/ssh]';

export const tls = rows(
  role('tls-skip', `${CONFIG}.InsecureSkipVerify=`),
  role('host-key-check', `${SSH}.ClientConfig().HostKeyCallback=`),
);
