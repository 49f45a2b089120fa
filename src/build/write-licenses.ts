import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Metafile, Plugin } from "esbuild";

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
const LEGAL_FILE = /^(?:licen[cs]e|copying|notice)/i;

/** An esbuild plugin that writes to `path` the licence of each package that has code in the output. */
export const writeLicenses = (path: string): Plugin => ({
  name: "write-licenses",
  setup(build) {
    build.initialOptions.metafile = true;
    build.onEnd(({ metafile }) => {
      if (!metafile) return;
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, bundledPackages(metafile).map(licenseOf).sort().join("\n\n"));
    });
  },
});

function bundledPackages({ outputs }: Metafile): string[] {
  const inputs = Object.values(outputs).flatMap((output) => Object.entries(output.inputs));
  const folders = inputs.flatMap(([file, { bytesInOutput }]) => (bytesInOutput > 0 && PACKAGE_FOLDER.exec(file)) || []);
  return [...new Set(folders)];
}

function licenseOf(folder: string): string {
  const read = (file: string) => readFileSync(join(folder, file), "utf8").trim();
  const { name, version } = JSON.parse(read("package.json"));
  const texts = readdirSync(folder)
    .filter((file) => LEGAL_FILE.test(file))
    .map(read);
  if (texts.length === 0) throw new Error(`${name} is bundled, but has no licence file.`);
  return `===== ${name} ${version} =====\n\n${texts.join("\n\n")}\n`;
}
