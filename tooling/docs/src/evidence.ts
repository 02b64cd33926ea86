export interface Evidence {
  /** What was tested on the real engine or service. */
  real: string;
  /** What was tested only on a stand-in for it. */
  standIn: string;
}

/** This cannot be derived from a provider's code, so it is written out for each. */
export const EVIDENCE: Record<string, Evidence> = {
  host_process: { real: "The whole test suite, on Linux. macOS has not been tested.", standIn: "Nothing." },
  docker: {
    real: "The whole test suite on Docker 20.10.24 on Linux, where GPUs and disk limits are only refused. Outside CI, [some suites](docker.md#engines-that-were-tested) on 28.5.2, a 29.8 pre-release and Podman 4.3.1. No other version has been tested.",
    standIn: "Connecting to an engine over `ssh`.",
  },
  kubernetes: {
    real: "The conformance kit, the example tasks and faults, on one node with Kubernetes 1.34 and cgroup v1. No managed cluster has been tested. For GPUs, only the request was checked.",
    standIn: "Rate limits and broken connections. [Details](kubernetes.md#evidence)",
  },
  daytona: {
    real: "Nothing on the hosted service. Outside CI, commands and files on Daytona's in-sandbox daemon.",
    standIn:
      "Everything else, with the real SDK. For storage and GPUs, only the request was checked. [Details](daytona.md#evidence)",
  },
  modal: {
    real: "Nothing.",
    standIn: "Everything, with the real SDK. For GPUs, only the request was checked. [Details](modal.md#evidence)",
  },
  opensandbox: {
    real: "Outside CI, the conformance kit and the example tasks on a server on Docker. GPUs, CPU throttling and Kubernetes have not been tested.",
    standIn:
      "Reverse endpoints, rate limits, late creates, slow deletes, paging and tenants. [Details](opensandbox.md#evidence)",
  },
};
