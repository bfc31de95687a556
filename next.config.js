import { readFileSync } from 'node:fs'

const { dependencies } = JSON.parse(readFileSync(new URL('package.json', import.meta.url), 'utf8'))
const FRAMEWORK = ['next', 'react', 'react-dom']

/** @type {import('next').NextConfig} */
export default {
  // Whatever is bundled is a devDependency, so the dependencies are exactly what is loaded at run time.
  serverExternalPackages: Object.keys(dependencies).filter((name) => !FRAMEWORK.includes(name)),
  // `npm run typecheck` does this several times faster.
  typescript: { ignoreBuildErrors: true },
  poweredByHeader: false,
  images: { unoptimized: true },
  turbopack: { root: import.meta.dirname },
  experimental: { serverActions: { bodySizeLimit: '20mb' } },
}
