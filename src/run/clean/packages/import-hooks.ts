import { mkdirSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { DiskPath } from "../../../support/paths.ts";
import type { Move } from "../relocation.ts";

// Some ways back to the original cannot be rewritten in the copy, because they lie outside it. These
// hooks are loaded by the check's own Node or Python, and send such an import to the copy instead.

/** For a linked package that loads one of the project's by name, as `mocha --require` does. */
export function withNodeHook(
  env: NodeJS.ProcessEnv,
  move: Move,
  folder: DiskPath,
): NodeJS.ProcessEnv {
  const common = `const { from, to } = ${JSON.stringify(move)};\n${NODE_REDIRECT}`;
  write(folder, "loader.cjs", common + NODE_LOADER);
  const preload = write(folder, "preload.cjs", common + NODE_PRELOAD);
  const options = [`--require ${JSON.stringify(preload)}`, env.NODE_OPTIONS];
  return { ...env, NODE_OPTIONS: options.filter(Boolean).join(" ") };
}

/** For an editable install in an environment outside the project, where Poetry and conda keep theirs. */
export function withPythonHook(
  env: NodeJS.ProcessEnv,
  move: Move,
  folder: DiskPath,
): NodeJS.ProcessEnv {
  const paths = `ORIGINAL = ${JSON.stringify(move.from)}\nCOPY = ${JSON.stringify(move.to)}\n`;
  write(folder, "sitecustomize.py", `# coding: utf-8\n${paths}${PYTHON_HOOK}`);
  return { ...env, PYTHONPATH: [folder, env.PYTHONPATH].filter(Boolean).join(delimiter) };
}

function write(folder: DiskPath, name: string, text: string): DiskPath {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

const NODE_REDIRECT = `
const { sep } = require("path");
const { fileURLToPath, pathToFileURL } = require("url");

function redirect(file) {
  if (typeof file !== "string" || !file.startsWith(from + sep)) return file;
  const path = file.slice(from.length);
  return path.includes(sep + "node_modules" + sep) ? file : to + path;
}

function redirectResult(result) {
  if (!result.url.startsWith("file:")) return result;
  const file = fileURLToPath(result.url);
  if (redirect(file) === file) return result;
  return { ...result, url: pathToFileURL(redirect(file)).href + new URL(result.url).search };
}
`;

const NODE_LOADER = `
exports.resolve = async (specifier, context, next) => redirectResult(await next(specifier, context));
`;

const NODE_PRELOAD = `
const Module = require("module");
const resolveFilename = Module._resolveFilename;
Module._resolveFilename = function (...args) {
  return redirect(resolveFilename.apply(this, args));
};

if (Module.registerHooks) {
  Module.registerHooks({
    resolve: (specifier, context, next) => redirectResult(next(specifier, context)),
  });
} else if (Module.register && require("worker_threads").isMainThread) {
  Module.register(pathToFileURL(__dirname + sep + "loader.cjs").href);
}
`;

const PYTHON_HOOK = `
import os
import sys


def redirect(path):
    real = os.path.realpath(path)
    is_inside = (real + os.sep).startswith(ORIGINAL + os.sep)
    is_installed = "site-packages" in real or (real + os.sep).startswith(PREFIXES)
    return COPY + real[len(ORIGINAL):] if is_inside and not is_installed else path


class Finder(object):
    """Editable installs by setuptools map names to files, and are not on sys.path."""

    def find_spec(self, name, path=None, target=None):
        from importlib.machinery import PathFinder
        from importlib.util import spec_from_file_location

        for finder in sys.meta_path[sys.meta_path.index(self) + 1:]:
            spec = hasattr(finder, "find_spec") and finder.find_spec(name, path, target)
            if not spec:
                continue
            if not spec.has_location:
                folders = spec.submodule_search_locations
                if folders and finder is not PathFinder:
                    spec.submodule_search_locations = [redirect(one) for one in folders]
                return spec
            origin = redirect(spec.origin)
            if origin == spec.origin:
                return spec
            if not os.path.exists(origin):
                message = "%s is not among the inputs of this clean run" % spec.origin
                raise ModuleNotFoundError(message, name=name)
            return spec_from_file_location(name, origin)
        return None


PREFIXES = tuple(
    os.path.realpath(prefix) + os.sep
    for prefix in (sys.prefix, getattr(sys, "base_prefix", sys.prefix))
    if (os.path.realpath(prefix) + os.sep).startswith(ORIGINAL + os.sep)
    and os.path.realpath(prefix) != ORIGINAL
)
HERE = os.path.dirname(os.path.abspath(__file__))
sys.path[:] = [redirect(entry) for entry in sys.path if os.path.abspath(entry) != HERE]
if sys.version_info >= (3, 6):
    import importlib.machinery
    import importlib.util

    sys.meta_path.insert(0, Finder())

# The environment may have a sitecustomize of its own, which this file has hidden.
this = sys.modules.pop("sitecustomize")
try:
    import sitecustomize
except ImportError:
    sys.modules["sitecustomize"] = this
`;
