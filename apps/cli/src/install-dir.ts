import { fileURLToPath } from "node:url";

/** This package's folder. Every bundled chunk lies directly in `dist`. */
export const INSTALL_DIR = fileURLToPath(new URL("..", import.meta.url));
