// Refuses private addresses, so that someone who can add a channel cannot make the server call its own network.
import dns from 'node:dns';
import net from 'node:net';
import ipaddr from 'ipaddr.js';
import pTimeout from 'p-timeout';

export const PRIVATE_REFUSED =
  'The address is private or local. Start the server with RUNVIGIL_ALLOW_PRIVATE_WEBHOOKS=1 to allow that.';

export class PrivateAddressError extends Error {
  constructor() {
    super(PRIVATE_REFUSED);
  }
}

const LOOKUP_TIMEOUT_MS = 3000;

export const isPublicAddress = (address: string): boolean => ipaddr.process(address).range() === 'unicast';

export const hostOf = (url: URL): string => url.hostname.replace(/^\[|\]$/g, '');

/** Checks the addresses that the connection will actually use, so DNS cannot give another answer after the check. */
const publicOnly: net.LookupFunction = (hostname, options, done) => {
  dns.lookup(hostname, { ...options, all: true }, (error, addresses) => {
    const [first] = addresses ?? [];
    if (error || !first) done(error, []);
    else if (!addresses.every(({ address }) => isPublicAddress(address))) done(new PrivateAddressError(), []);
    else if (options.all) done(null, addresses);
    else done(null, first.address, first.family);
  });
};

/** Returns the `lookup` option for a connection. Node does not call it for an IP address, so that is checked here. */
export function guardedLookup(url: URL, allowsPrivate: boolean): net.LookupFunction | undefined {
  if (allowsPrivate) return undefined;
  if (net.isIP(hostOf(url)) && !isPublicAddress(hostOf(url))) throw new PrivateAddressError();
  return publicOnly;
}

/** Returns false for a name that does not resolve in time. That is safe because every connection checks again. */
export function isKnownPrivate(url: URL): Promise<boolean> {
  if (/(?:^|\.)localhost\.?$/i.test(url.hostname)) return Promise.resolve(true);
  const lookup = new Promise<boolean>((resolve) => {
    publicOnly(hostOf(url), {}, (error) => resolve(error instanceof PrivateAddressError));
  });
  return pTimeout(lookup, { milliseconds: LOOKUP_TIMEOUT_MS, fallback: () => false });
}
