// Helpers for Paddock's own packages. Anything here may change in any release, except what deprecated.ts names.

export {
  MAX_DOCUMENT_DEPTH,
  MAX_DOCUMENT_MEBIBYTES,
  MAX_DOCUMENT_VALUES,
  problemWithKey,
  TOO_DEEP,
  TOO_MANY_VALUES,
} from "./documents/limits.js";
export { parseYaml } from "./documents/parse-yaml.js";
export { fileLayer, type Parsed, placeOf, type SourceFile, type SourceNode, textAt } from "./documents/source-map.js";
export { addDetails, messageOf, toPaddockError, withContext } from "./errors.js";
export { type CacheFill, ensureCached, hostCacheDir } from "./host-cache.js";
export { importFromProject } from "./plugins/import-from-project.js";
export { holdOutput } from "./session/output-collector.js";
export { withArguments } from "./shell/quote.js";
export { MAX_SERVICES } from "./spec/check-services.js";
export { convertScalars } from "./spec/convert-scalars.js";
export { describeParams, type ParamDescription } from "./spec/describe-params.js";
export { joinHostEntry, portOf, splitHostEntry } from "./spec/host-entry.js";
export { networkPolicySchema } from "./spec/network-policy.js";
export { paramsJsonSchema } from "./spec/params-json-schema.js";
export { nearestName, parseStrict } from "./spec/parse-strict.js";
export { entriesCover, policyCovers } from "./spec/policy-covers.js";
export { createRedactor, expandVariables, isSecretName } from "./spec/secrets.js";
export { fieldOf, flatten, unflatten } from "./spec/settings.js";
export { parseSizeMebibytes, sizeSchema } from "./spec/size.js";
export { variablesSchema } from "./spec/value-schemas.js";
export { decodeText, withUnixLineEnds } from "./text.js";
export { hideInTraces } from "./trace.js";
