/** @type {import('next').NextConfig} */
export default {
  // Loaded from node_modules at run time, by the pages and the CLI alike. The other dependencies are bundled.
  serverExternalPackages: [
    '@electric-sql/pglite',
    'fs-native-extensions',
    'googleapis',
    'pg',
    'pg-boss',
    'pino',
    'piscina',
  ],
  // `npm run typecheck` does this several times faster.
  typescript: { ignoreBuildErrors: true },
  redirects: async () => [
    { source: '/disks', destination: '/reports/backups', permanent: false },
    { source: '/reports/upgrades', destination: '/upgrades', permanent: false },
  ],
  // For every browser, a page waits for its title. A streamed title is missing for a moment after each refresh.
  htmlLimitedBots: /.*/,
  poweredByHeader: false,
  images: { unoptimized: true },
  turbopack: { root: import.meta.dirname },
  experimental: { serverActions: { bodySizeLimit: '20mb' } },
}
