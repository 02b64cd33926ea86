/** `npm run test:full` adds what would take `npm test` past 20 minutes on two slow cores. */
export const isFullRun = process.env.PADDOCK_TEST_FULL === "1";

const SLOW_FILES = {
  "broken-providers": ["test/container-faults.test.ts"],
  cli: ["test/cleanup.test.ts", "test/provider-commands.test.ts"],
  "env-daytona": ["test/lifecycle.test.ts", "test/sources.test.ts"],
  "env-docker": [
    "test/engines.test.ts",
    "test/registry.test.ts",
    "test/network/engines.test.ts",
    "test/network/gateway.test.ts",
    "test/network/user-namespace.test.ts",
  ],
  "install-test": ["test/git.test.ts", "test/third-parties.test.ts"],
  manual: ["test/agents.test.ts"],
  runner: ["test/attempts.test.ts", "test/report-writer.test.ts"],
};

/** The test files that this run leaves out of the package in that folder. */
export const filesLeftOutOf = (folderName) => (isFullRun ? [] : (SLOW_FILES[folderName] ?? []));

const SAMPLE_OF_THE_KIT = [
  "returns the exact bytes",
  "reports exit codes",
  "feeds stdin",
  "kills the whole tree at a time-out",
  "talks to a spawned process",
  "writes and reads exact content",
  "copies a tree",
  "reaches a server in the sandbox",
  "the user's source wins",
  "kills at the memory limit",
  "no-network blocks everything",
  "an allowlist takes a name",
  "switches policy by phase",
  "sets up once and forks",
  "keeps sessions apart",
  "is gone when close resolves",
  "when its owner is killed",
];

/** For a provider on which the whole conformance kit is slow. The sample has a check from every group. */
export const kitFilter = isFullRun ? undefined : SAMPLE_OF_THE_KIT.join("|");

/** Pairs of how many bundled tasks to run, and how many at a time. */
export const benchmarkRuns = isFullRun
  ? [
      [8, 1],
      [8, 8],
    ]
  : [[2, 2]];
