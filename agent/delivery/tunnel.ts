import type { Agent } from 'node:http';
import { HttpsProxyAgent } from 'https-proxy-agent';

const tunnels = new Map<string, Agent>();

export function tunnelThrough(proxy: string): Agent {
  const tunnel = tunnels.get(proxy) ?? new HttpsProxyAgent(proxy, { keepAlive: true });
  tunnels.set(proxy, tunnel);
  return tunnel;
}
