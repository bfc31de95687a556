import type { PlanRequest } from '@/lib/common/plan'
import { gke, locationId } from '@/lib/resources/gke/api'
import type { Cloud } from '@/lib/resources/model/cloud'
import { isTerraformFile, readTerraform, type TerraformResult } from '@/lib/terraform'

/** Reads a request's Terraform files. `cloud` is asked only for GKE's versions, and only when the files use them. */
export function readTerraformFiles(
  { files = [], variables, defaults }: PlanRequest,
  cloud: Cloud,
): Promise<TerraformResult> {
  const terraformFiles = files.filter(({ name }) => isTerraformFile(name))
  return readTerraform({
    files: terraformFiles,
    variables: terraformFiles.length > 0 ? variables : undefined,
    defaults,
    async engineVersions(project, location) {
      const [config] = await cloud.catalog(gke.getServerConfig({ name: locationId({ project, location }) }))
      return config
    },
  })
}
