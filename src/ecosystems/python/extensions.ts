import { posix } from "node:path";
import { namesAt } from "../../support/optional-files.ts";
import { withoutRepeats } from "../../support/text.ts";
import { named } from "../discovery/generated-paths.ts";
import type { Folder } from "../discovery/project-files.ts";
import type { Call, Candidate, Context, Found, Proposal } from "../discovery/types.ts";
import { hasSetuptools, pythonOf } from "./interpreter.ts";

const JOB = "extension modules";
const MODULE_NAME = /\bExtension\(\s*(?:name\s*=\s*)?["']([\w.]+)["']/g;
const SOURCES = "**/*.{c,cc,cpp,cxx,h,hpp,pyx,pxd,pxi}";

export const BUILDS_IN_PLACE = /^(python )?setup\.py .*\bbuild_ext\b.* (-i|--inplace)\b/;

/** An editable install follows edits of Python files, but keeps the modules that it compiled. */
export function extensionBuild(folder: Folder, { ciCalls }: Context): Found {
  const script = folder.text("setup.py");
  if (!/\bext_modules\b/.test(script)) return {};
  const source = folder.fromRoot("setup.py");
  const home = folder.matching(/^src\/\w+\/__init__\.py$/).length > 0 ? "src" : ".";
  const modules = withoutRepeats(
    [...script.matchAll(MODULE_NAME)].map(([, name = ""]) =>
      posix.join(home, name.replaceAll(".", "/")),
    ),
  );
  const inCi = ciCalls.find((call) => call.folder === folder && BUILDS_IN_PLACE.test(call.line));
  const isInPlace = inCi !== undefined || modules.some((module) => isCompiled(folder, module));
  if (modules.length === 0 || !isInPlace || !hasSetuptools(folder)) {
    const reason = "they cannot be built in place here, so the tests may use an old build of them";
    return { skipped: [{ name: `the ${JOB} of ${source}`, source, reason }] };
  }

  const compiled = modules.map((module) => `${module}.{*.,}{so,pyd}`);
  const outputs = compiled.map((path) => folder.fromRoot(path));
  const build: Proposal = {
    name: "build_ext",
    command: {
      words: [...pythonOf(folder), "setup.py", "build_ext", "--inplace", "--force"],
      folder: folder.path,
    },
    origin: "default",
    source,
    own: {
      role: "build",
      job: JOB,
      definition: { files: [source], optionalFiles: [folder.fromRoot(SOURCES)], outputs },
      // Where the modules are optional, setup.py exits 0 without them and leaves the old ones.
      facts: {
        rebuild: { remove: compiled },
        // Such as one that makes the modules compulsory.
        setEnv: inCi?.variables ?? {},
        generated: named(...compiled, "build/{lib,temp}.*/", "**/*.egg-info/"),
        isSlow: true,
      },
    },
  };
  return { proposals: [build] };
}

export function linkExtensions(candidates: Candidate[]): void {
  const isPythonTest = ({ program, words }: Call): boolean =>
    program?.role === "test" && /^(py|unittest|django)|\.py$/.test(words[0] ?? "");
  for (const build of candidates.filter(({ proposal }) => proposal.own?.job === JOB)) {
    for (const { calls, needs } of candidates) {
      const usesIt = calls.some(
        (call) => isPythonTest(call) && call.folder.upToRoot().includes(build.folder),
      );
      if (usesIt) needs.push(build);
    }
  }
}

function isCompiled(folder: Folder, module: string): boolean {
  const { dir, base } = posix.parse(module);
  return namesAt(folder.location(dir)).some(
    (name) => name.startsWith(`${base}.`) && /\.(so|pyd)$/.test(name),
  );
}
