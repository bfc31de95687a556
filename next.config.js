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
  // A streamed title is missing for a moment after a refresh. So every page waits for its title, which must be quick.
  htmlLimitedBots: /.*/,
  poweredByHeader: false,
  images: { unoptimized: true },
  turbopack: { root: import.meta.dirname },
  experimental: { serverActions: { bodySizeLimit: '20mb' } },
}
