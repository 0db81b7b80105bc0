import type { NextConfig } from 'next';

const SECURITY_HEADERS = {
  // An invitation's address is a secret, and must not reach a proxy's log as the referrer of the page's scripts.
  'Referrer-Policy': 'strict-origin',
  'X-Content-Type-Options': 'nosniff',
};

const config: NextConfig = {
  output: 'standalone',
  outputFileTracingRoot: process.cwd(),
  // sharp is 19 MB for one platform, and no page has an image to optimise.
  outputFileTracingExcludes: { '**': ['node_modules/sharp/**', 'node_modules/@img/**'] },
  images: { unoptimized: true },
  // CI runs the type checker by itself, and a first `npm start` need not wait for it.
  typescript: { ignoreBuildErrors: true },
  allowedDevOrigins: ['127.0.0.1'],
  agentRules: false,
  poweredByHeader: false,
  headers: async () => [
    { source: '/:path*', headers: Object.entries(SECURITY_HEADERS).map(([key, value]) => ({ key, value })) },
  ],
};

export default config;
