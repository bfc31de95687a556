import { Command, Option } from 'commander'
import { runChaos, type ChaosOptions } from '.'

const STORES = ['embedded', 'postgres'] as const

const { store, ...options } = new Command('chaos')
  .description('Drives random runs through faults and kills, and checks the writes that reached the emulator.')
  .addOption(new Option('--store <store>', 'only this store').choices(STORES))
  .option('--seed <number>', 'fixes the plans, the faults and the kills', Number, 1)
  .option('--runs <number>', 'the least number of runs on each store', Number, 1_000)
  .option('--kills <number>', 'the number of SIGKILLs on each store', Number, 50)
  .parse()
  .opts<Omit<ChaosOptions, 'store'> & Partial<ChaosOptions>>()

for (const each of store ? [store] : STORES) {
  const onProgress = (runs: number, kills: number): void => console.error(`${each}: ${runs} runs, ${kills} kills`)
  const { figures, violations } = await runChaos({ ...options, store: each, onProgress })
  console.log(`\n${each}, seed ${options.seed}`)
  for (const name of Object.keys(figures).sort()) console.log(`${String(figures[name]).padStart(7)}  ${name}`)
  for (const [name, found] of Object.entries(violations)) {
    console.log(`${String(found.length).padStart(7)}  violations: ${name}`)
    for (const violation of found.slice(0, 10)) console.log(`           ${violation}`)
    if (found.length > 0) process.exitCode = 1
  }
}
