import { randomBytes, randomInt } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { readdir, readFile, rm, writeFile } from "node:fs/promises";
import { connect, createServer } from "node:net";
import { basename, dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { TidemarkError } from "../../tidemark-error.js";
import { codeOf, privateFile, type StoreFiles } from "./store-files.js";

export interface Lock {
  /** Throws if the claim is gone: a writer in another container cannot hear this one, and takes over. */
  assertHeld(): void;
  release(): Promise<void>;
}

/** Writers that start together see each other and all withdraw, so each tries again after a pause of its own. */
const attempts = 5;
const tokenPattern = /^\d+-[0-9a-f]{16}$/;

/**
 * Makes this the store's only writer. Node has no file locks, so a writer leaves an empty claim file beside the store
 * and listens on a local socket named after it. The system closes the socket however the writer ends, so a claim that
 * does not answer is stale, whoever has its process id now. Each claim has a name of its own, and is made before the
 * others are looked at: of two writers, at least one sees the other.
 */
export async function lock(files: StoreFiles): Promise<Lock> {
  const prefix = `${files.snapshot}.lock-`;
  for (let attempt = 1; ; attempt++) {
    const token = `${process.pid}-${randomBytes(8).toString("hex")}`;
    const claim = await makeClaim(files.name, prefix, token);
    let rival: string | undefined;
    try {
      rival = await findRival(prefix, token);
      if (rival === undefined) return claim;
    } catch (error) {
      await claim.release();
      throw error;
    }
    await claim.release();
    if (attempt === attempts) {
      throw new TidemarkError(
        "STORE_LOCKED",
        `${files.name} is open for writing in process ${Number.parseInt(rival, 10)}. Close that engine, share it, ` +
          "or open the store with { readOnly: true }.",
      );
    }
    await sleep(randomInt(10 * 2 ** attempt));
  }
}

async function makeClaim(name: string, prefix: string, token: string): Promise<Lock> {
  const server = createServer((socket) => socket.destroy()).unref();
  await once(server.listen({ path: addressOf(token), exclusive: true }), "listening");
  // A caller that cannot be accepted, for want of file descriptors say, has had its answer all the same.
  server.on("error", () => {});
  const release = () => rm(prefix + token, { force: true }).finally(() => server.close());
  await writeFile(prefix + token, "", { mode: privateFile }).catch((error) => {
    server.close();
    throw error;
  });
  return {
    release,
    assertHeld() {
      if (existsSync(prefix + token)) return;
      throw new TidemarkError(
        "STORE_LOCKED",
        `${name} was taken over by another writer, or its lock file was deleted.`,
      );
    },
  };
}

/** The token of another claim that answers. Stale ones are cleared away. */
async function findRival(prefix: string, own: string): Promise<string | undefined> {
  const start = basename(prefix);
  for (const file of await readdir(dirname(prefix))) {
    const token = file.slice(start.length);
    if (!file.startsWith(start) || !tokenPattern.test(token) || token === own) continue;
    if ((await answers(token)) || (await isListed(token))) return token;
    await rm(prefix + token, { force: true });
    if (addressOf(token).startsWith("/")) await rm(addressOf(token), { force: true });
  }
  return undefined;
}

async function answers(token: string): Promise<boolean> {
  const socket = connect({ path: addressOf(token) });
  try {
    await once(socket, "connect");
    return true;
  } catch (error) {
    return codeOf(error) !== "ECONNREFUSED" && codeOf(error) !== "ENOENT";
  } finally {
    socket.destroy();
  }
}

/** Bun and Node cannot dial each other's address, but Linux lists both. */
const isListed = (token: string): Promise<boolean> =>
  readFile("/proc/net/unix", "utf8").then(
    (sockets) => sockets.includes(`@tidemark-${token}`),
    () => false,
  );

function addressOf(token: string): string {
  if (process.platform === "win32") return `\\\\.\\pipe\\tidemark-${token}`;
  // An abstract name needs no file. It fills the address, because Node releases pad a shorter one differently.
  // Bun takes one byte less.
  if (process.platform === "linux") return `\0tidemark-${token}`.padEnd(process.versions.bun ? 107 : 108, "-");
  return `/tmp/tidemark-${token}.sock`;
}
