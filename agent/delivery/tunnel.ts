// This module is loaded only when a proxy is set, so that other hosts do not pay for the proxy library at startup.
import type { Agent } from 'node:http';
import { HttpsProxyAgent } from 'https-proxy-agent';

const tunnels = new Map<string, Agent>();

export function tunnelThrough(proxy: string): Agent {
  const tunnel = tunnels.get(proxy) ?? new HttpsProxyAgent(proxy, { keepAlive: true });
  tunnels.set(proxy, tunnel);
  return tunnel;
}
