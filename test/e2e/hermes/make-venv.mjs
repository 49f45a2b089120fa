// Installs Hermes Agent, which needs Python 3.11 to 3.13. Python compiles what it imports, so pip is spared that.
import { execFileSync } from "node:child_process";

const run = (command, ...args) => execFileSync(command, args, { stdio: "inherit" });

run("python3", "-m", "venv", "--without-pip", ".cache/venv");
const install = ["install", "--quiet", "--no-compile", "--requirement", "requirements.txt"];
run("python3", "-m", "pip", "--disable-pip-version-check", "--python", ".cache/venv/bin/python", ...install);
