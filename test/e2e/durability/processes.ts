import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished } from "vitest";
import { fileStore } from "../../../dist/node.js";
import { key, turn } from "./turns.mjs";

export function startWriter(mode, path) {
  const script = fileURLToPath(new URL("writer.mjs", import.meta.url));
  const child = spawn(process.execPath, [script, mode, path], { stdio: ["pipe", "pipe", "inherit"] });
  const ended = once(child, "close").then(([code, signal]) => signal ?? code);
  const lines = createInterface({ input: child.stdout });
  const kill = () => {
    child.kill("SIGKILL");
    return ended;
  };
  onTestFinished(kill);
  const nextLine = () => Promise.race([once(lines, "line").then(([line]) => line), ended]);
  const ask = (command) => {
    child.stdin.write(`${command}\n`);
    return nextLine();
  };
  return { child, lines, ended, kill, nextLine, ask };
}

/** Checks that every turn is whole, in rows and postings alike, and counts them. */
export async function wholeTurns(store) {
  const revision = (await store.list(key))[0]?.revision ?? 0;
  const rows = await store.read(key, "message", 1, revision);
  expect(rows.length).toBe(revision);
  expect(rows.filter(({ id, body }) => body !== turn(id).rows[0].body)).toEqual([]);
  const [lists] = await store.postings(key, ["turn"]);
  expect(lists.flatMap(({ ids }) => ids).filter((id) => id <= revision).length).toBe(revision);
  return revision;
}

export async function turnsIn(path, options) {
  const store = await fileStore(path, options).open();
  try {
    expect(await store.check()).toEqual([]);
    return await wholeTurns(store);
  } finally {
    await store.close();
  }
}
