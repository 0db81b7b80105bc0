import { expect, test } from 'vitest';
import { isPublicAddress } from '@/lib/channels/address';

test('only global unicast addresses count as public', () => {
  const addresses = [
    '10.1.2.3',
    '172.16.0.1',
    '192.168.1.1',
    '100.64.0.1',
    '169.254.1.1',
    '0.0.0.0',
    '::1',
    'fd00::1',
    'fe80::1',
    '::ffff:10.0.0.1',
    '64:ff9b::a00:1',
  ];
  expect([...addresses, '93.184.216.34', '2606:2800:220:1::1'].filter(isPublicAddress)).toEqual([
    '93.184.216.34',
    '2606:2800:220:1::1',
  ]);
});
