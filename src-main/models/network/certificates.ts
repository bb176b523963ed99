import { readdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import tls from 'node:tls';
import type { Network } from '../../base/environment';

/** Where Debian, Red Hat, SUSE and Alpine keep what the system trusts. */
const BUNDLES = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/ca-bundle.pem',
  '/etc/ssl/cert.pem',
];
const PEM = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;

/** From Node 22.15 on. Before that, the stores of Windows and macOS are out of reach. */
const { getCACertificates } = tls as { getCACertificates?: (type: 'default' | 'system') => string[] };

/** Trusts what Node does, what the system does, and what the variables name. Nothing changes for the process. */
export async function systemTrust({ bundle, folders, extra }: Network['certificates']): Promise<tls.SecureContext> {
  const listed = await Promise.all(
    folders.map(async (folder) => (await readdir(folder).catch(() => [])).map((name) => path.join(folder, name))),
  );
  const bundles = bundle ? [bundle] : process.platform === 'linux' ? BUNDLES : [];
  const files = [...bundles, ...listed.flat(), ...(extra ? [extra] : [])];
  const texts = await Promise.all(files.map((file) => readFile(file, 'latin1').catch(() => '')));
  const known = getCACertificates
    ? [...getCACertificates('default'), ...getCACertificates('system')]
    : tls.rootCertificates;
  return tls.createSecureContext({ ca: [...new Set([...known, ...texts.flatMap((text) => text.match(PEM) ?? [])])] });
}
