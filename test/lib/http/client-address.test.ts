import { expect, test } from 'vitest';
import { clientAddressOf, setClientAddress } from '@/lib/http/client-address';

test.each([
  ['198.51.100.7', '198.51.100.7'],
  ['203.0.113.1, 198.51.100.7:50123', '198.51.100.7'],
  ['2001:db8::7', '2001:db8::7'],
  ['[2001:db8::7]', '2001:db8::7'],
  ['[2001:db8::7]:50123', '2001:db8::7'],
  ['', '127.0.0.1'],
])('behind one proxy, X-Forwarded-For "%s" is the client %s', (forwarded, client) => {
  const request = { headers: { 'x-forwarded-for': forwarded }, socket: { remoteAddress: '127.0.0.1' } };
  setClientAddress(request, 1);
  expect(clientAddressOf({ headers: new Headers(request.headers) })).toBe(client);
});
