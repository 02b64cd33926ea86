import { z } from "zod";
import type { DriverService } from "../contract/driver.js";
import type { DownloadOptions } from "../contract/files.js";
import type { Service, ServiceLog, ServiceLogOptions } from "../contract/session.js";
import { isPaddockError } from "../errors.js";
import { downloadArchive } from "../files/download-archive.js";
import { parseStrict } from "../spec/parse-strict.js";
import { MAX_SERVICE_LOG_BYTES } from "../spec/service-params.js";
import { resolvePath } from "./call-options.js";
import { askProvider, type CallRoutes, SandboxCalls } from "./sandbox-calls.js";

const DEFAULT_LOG_BYTES = 2 ** 20;
/** What a download throws if the service is not running, or if its image lacks a shell or a tool. */
const CANNOT_RUN_TOOLS = ["service_stopped", "unsupported", "provider_error", "io_error"];
const logOptionsSchema = z.strictObject({
  maxBytes: z.int().positive().max(MAX_SERVICE_LOG_BYTES).default(DEFAULT_LOG_BYTES),
});

export interface ServiceParts {
  name: string;
  driver: DriverService;
  routes: CallRoutes;
  /** Aborted when the session ends. */
  signal: AbortSignal;
  /** Ends the calls that are running in the service, and refuses later ones. */
  endCalls(): Promise<void>;
}

export class SessionService extends SandboxCalls implements Service {
  readonly name: string;
  readonly workdir: string;
  readonly #parts: ServiceParts;

  constructor(parts: ServiceParts) {
    super(parts.routes);
    this.name = parts.name;
    this.workdir = parts.driver.workdir;
    this.#parts = parts;
  }

  override async download(remotePath: string, localPath: string, options: DownloadOptions = {}): Promise<void> {
    const { driver, routes } = this.#parts;
    try {
      await super.download(remotePath, localPath, options);
    } catch (error) {
      const readArchive = driver.readArchive?.bind(driver);
      if (!readArchive || !isPaddockError(error) || !CANNOT_RUN_TOOLS.includes(error.code)) throw error;
      const signal = AbortSignal.any([this.#parts.signal, ...(options.signal ? [options.signal] : [])]);
      const path = resolvePath(this.workdir, remotePath);
      await routes.withProvider(["download", remotePath, localPath], () =>
        downloadArchive(readArchive, path, localPath, { ...options, signal }),
      );
    }
  }

  log(options: ServiceLogOptions = {}): Promise<ServiceLog> {
    const { driver, routes, signal } = this.#parts;
    return routes.withProvider(["log"], async () => {
      const { maxBytes } = parseStrict(logOptionsSchema, options, "The options of log");
      // One more byte shows whether anything was cut.
      const read = await askProvider(`read the log of ${this.name}`, () => driver.readLog(maxBytes + 1), signal);
      const bytes = read.subarray(-maxBytes);
      return { bytes, text: new TextDecoder().decode(bytes), truncated: read.length > maxBytes };
    });
  }

  exitCode(): Promise<number | undefined> {
    const { driver, routes, signal } = this.#parts;
    return routes.withProvider(["exitCode"], () =>
      askProvider(`inspect ${this.name}`, async () => driver.exitCode?.(), signal),
    );
  }

  stop(): Promise<void> {
    const { driver, routes, signal, endCalls } = this.#parts;
    return routes.withProvider(["stop"], async () => {
      await endCalls();
      await askProvider(`stop ${this.name}`, () => driver.stop(), signal);
    });
  }
}
