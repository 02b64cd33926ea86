export function buildConfig(entry, overrides = {}) {
  return { entry, format: "esm", target: "node20", dts: true, removeNodeProtocol: false, ...overrides };
}
