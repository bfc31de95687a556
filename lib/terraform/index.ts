export { isTerraformFile } from './config/files'
export { terraformName, terraformType } from './names'
export { readTerraform, type TerraformInput, type TerraformManifest, type TerraformResult } from './read'
export { writeTerraform } from './write'
