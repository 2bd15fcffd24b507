// Installs the package from its tarball, in a project outside the checkout.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";

export function installPackage() {
  const project = mkdtempSync(join(tmpdir(), "mazed-package-"));
  after(() => rmSync(project, { recursive: true }));
  writeFileSync(join(project, "package.json"), '{ "type": "module" }');
  execFileSync("npm", ["install", "--offline", "--no-audit", "--no-fund", process.env.TARBALL], { cwd: project });
  return project;
}
