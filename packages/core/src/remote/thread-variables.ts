const THREAD_VARIABLES = [
  ...["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS", "GOMAXPROCS"],
  ...["PYTHON_CPU_COUNT", "PYTEST_XDIST_AUTO_NUM_WORKERS", "CARGO_BUILD_JOBS", "CMAKE_BUILD_PARALLEL_LEVEL"],
];

/** A CPU quota hides no cores, so tools would size themselves to the whole machine. Empty without a limit. */
export function threadVariables(cpu: number | undefined): Record<string, string> {
  return cpu ? Object.fromEntries(THREAD_VARIABLES.map((name) => [name, String(Math.ceil(cpu))])) : {};
}
