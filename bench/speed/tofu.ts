import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'

export interface TofuRun {
  ms: number
  /** When it first said that a resource was created. */
  createdAt?: number
}

/** OpenTofu with the real Google provider, from a conda prefix, with every address pointed at the emulator. */
export class Tofu {
  private readonly env: NodeJS.ProcessEnv

  constructor(
    private readonly prefix: string,
    private readonly folder: string,
    emulatorUrl: string,
  ) {
    const plugins = join(prefix, 'plugins')
    const files = existsSync(plugins) ? readdirSync(plugins, { recursive: true, encoding: 'utf8' }) : []
    const provider = files.find((path) => /terraform-provider-google_v[^/]*$/.test(path))
    if (!provider) throw new Error(`${prefix} holds no Google provider. See docs/performance.md.`)
    // An override needs no `init`, and spares OpenTofu the checksum of the provider on every start.
    const config = join(folder, 'tofurc')
    writeFileSync(
      config,
      `provider_installation {\n  dev_overrides {\n    "hashicorp/google" = ${JSON.stringify(dirname(join(plugins, provider)))}\n  }\n}\n`,
    )
    const { host, hostname } = new URL(emulatorUrl)
    this.env = {
      NODE_ENV: process.env.NODE_ENV,
      HOME: folder,
      TF_CLI_CONFIG_FILE: config,
      CHECKPOINT_DISABLE: '1',
      GOOGLE_OAUTH_ACCESS_TOKEN: 'bench',
      GOOGLE_COMPUTE_CUSTOM_ENDPOINT: `${emulatorUrl}/compute/v1/`,
      GOOGLE_CONTAINER_CUSTOM_ENDPOINT: `${emulatorUrl}/v1/`,
      GCE_METADATA_HOST: host,
      // The provider's look-up of its own identity has no setting. As TLS to the emulator, it fails at once.
      HTTPS_PROXY: `https://${host}`,
      HTTP_PROXY: emulatorUrl,
      NO_PROXY: hostname,
    }
  }

  /** Runs in the project's own folder, whose state lasts from one run to the next. */
  async run(command: 'plan' | 'apply', project: string, resources: string): Promise<TofuRun> {
    const cwd = join(this.folder, project)
    mkdirSync(cwd, { recursive: true })
    writeFileSync(join(cwd, 'main.tf'), `provider "google" {\n  project = "${project}"\n}\n${resources}`)
    const started = performance.now()
    const flags = ['-no-color', '-input=false', ...(command === 'apply' ? ['-auto-approve'] : [])]
    const child = spawn(join(this.prefix, 'bin/tofu'), [command, ...flags], { cwd, env: this.env })
    let output = ''
    let createdAt: number | undefined
    const read = (chunk: Buffer): void => {
      output = (output + chunk.toString()).slice(-4000)
      if (chunk.includes('Creation complete')) createdAt ??= Date.now()
    }
    child.stdout.on('data', read)
    child.stderr.on('data', read)
    await once(child, 'close')
    if (child.exitCode !== 0) throw new Error(`tofu ${command} failed:\n${output}`)
    return { ms: performance.now() - started, createdAt }
  }
}
