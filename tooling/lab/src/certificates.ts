import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CACHE_DIR } from "./paths.js";
import { fingerprint, run } from "./run.js";
import { ADDRESSES, NAMES } from "./world.js";

const DIRECTORY = join(CACHE_DIR, "certificates");

export interface KeyPair {
  certificateFile: string;
  keyFile: string;
}

export const AUTHORITY: KeyPair = { certificateFile: join(DIRECTORY, "ca.pem"), keyFile: join(DIRECTORY, "ca.key") };
export const SERVER: KeyPair = {
  certificateFile: join(DIRECTORY, "server.pem"),
  keyFile: join(DIRECTORY, "server.key"),
};

function createKeyPair({ certificateFile, keyFile }: KeyPair, commonName: string, args: string[]) {
  return run([
    "openssl",
    ..."req -x509 -days 3650 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256".split(" "),
    ...["-subj", `/CN=${commonName}`, "-keyout", keyFile, "-out", certificateFile, ...args],
  ]);
}

export async function issueCertificate(pair: KeyPair, commonName: string, extensions: string[]): Promise<void> {
  await createKeyPair(pair, commonName, [
    ...["-CA", AUTHORITY.certificateFile, "-CAkey", AUTHORITY.keyFile],
    ...["basicConstraints=CA:FALSE", ...extensions].flatMap((extension) => ["-addext", extension]),
  ]);
}

/** Resolves to a fingerprint of the certificate that every TLS server in the stand-in internet presents. */
export async function ensureCertificates(): Promise<string> {
  mkdirSync(DIRECTORY, { recursive: true });
  if (!existsSync(AUTHORITY.certificateFile)) {
    await createKeyPair(AUTHORITY, "Paddock lab CA", ["-addext", "keyUsage=critical,keyCertSign"]);
  }
  const subjects = [
    ...Object.keys(NAMES).flatMap((name) => [`DNS:${name}`, `DNS:*.${name}`, `DNS:*.deep.${name}`]),
    ...Object.values(ADDRESSES).flatMap((address) => Object.values(address).map((ip) => `IP:${ip}`)),
  ];
  const recipe = fingerprint([subjects, readFileSync(AUTHORITY.certificateFile, "utf8")]);
  const recipeFile = join(DIRECTORY, "server.recipe");
  if (!existsSync(recipeFile) || readFileSync(recipeFile, "utf8") !== recipe) {
    await issueCertificate(SERVER, "Paddock lab", [`subjectAltName=${subjects.join(",")}`]);
    writeFileSync(recipeFile, recipe);
  }
  return recipe;
}
