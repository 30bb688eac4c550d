// What editors show for each key. It lives here so that the command never has to load it.

export const REGISTRY = {
  $schema: "Where an editor finds this schema. checkpoint does not read it.",
  tasks: 'The checks, by name. A list is short for { "argv": [...] }.',
  profiles: "Named sets of tasks. With --profile, run, status and verify demand that set.",
  state: "The file with the latest run of each task, inside the root. Default: state.json.",
  evidence: "The folder for logs and history, inside the root. Default: evidence.",
  exclude: "Globs that no task's folders or globs match, and that need no check.",
  secrets: "More variables whose values are masked. As inputs, they count only as set or unset.",
  maxLogBytes: "The most that is kept of one run's output. Default: 256 MiB.",
  shareWorktrees: "Whether all worktrees of a clone share their runs and notes. Default: false.",
  removed: "The tasks that checkpoint remove took out. init does not register them again.",
  keepRuns: "How many runs of each task history keeps. Default: 50.",
};

export const TASK = {
  argv: "The program and its arguments. No shell reads them.",
  cwd: "The folder that the command runs in, relative to the root. Default: the root.",
  files:
    'The inputs: files, folders or globs, relative to the root; "!" leaves out. Each must match something. Default: ["**"].',
  optionalFiles: "Inputs that may be absent. One that appears counts as a change.",
  outputs:
    "What the task writes. It is never its own input, and is checked before a dependent runs.",
  rebuild: "When and how to keep a build tool from reusing an old build.",
  allowRewrite: "Inputs that the task may write again with the same bytes.",
  normalizeEol: "Hash text inputs with CRLF read as LF. Default: false.",
  env: "The names of variables whose values are inputs. Only digests are stored.",
  setEnv: "Variables to set for the command.",
  tools: "Executables on PATH whose bytes are inputs. They are never started to ask for a version.",
  needs: "Tasks that must have passed, in this checkout, before this one starts.",
  expect: "What a run must show besides exit code 0.",
  timeout: 'End the command after this long, such as "90s" or "10m". Default: never.',
  maxAge: 'How long a pass holds, such as "24h" or "7d". Default: until its inputs change.',
  required: "Whether verify demands the task. Default: true.",
  enabled:
    "Whether the task may run. A required task that is disabled fails verify. Default: true.",
  clean:
    "Always run in a copy that holds only the inputs, and count no other pass. Default: false.",
  trackEnvironment:
    "Whether a pass holds only on the toolchain, packages and settings files it ran on. Default: true.",
  platforms: 'Platforms that must each give a pass, such as "linux", "win32" or "darwin-arm64".',
  manual: "Run only when named on the command line, for a task with side effects. Default: false.",
  description: "One line on what the task checks.",
};

export const EXPECT = {
  output: "Texts that must all appear in the output.",
  forbid: "Texts that must not appear in the output.",
  junit: "Where the run writes JUnit XML: paths or globs, relative to the root.",
  tap: "Where the run writes TAP: paths or globs, or true for its output.",
  trx: "Where the run writes TRX, as dotnet test does: paths or globs, relative to the root.",
  retries: "Accept a test that a JUnit report lists as failing and then as passing.",
  minTests: "The fewest tests that must execute, skips not included. Default: 1 with a report.",
  maxSkipped: "The most tests that may be skipped.",
};

export const REBUILD = {
  incremental: "The inputs whose ordinary edits the build tool follows by itself.",
  remove: "The build products to remove after any other change. Never an input or a tracked file.",
  setEnv: "The variables to set after any other change, such as MAKEFLAGS.",
};

export const STATE = {
  version: "The format of this file.",
  tasks: "The latest run of each task, by name. Later releases may add fields.",
};

export const RECORD = {
  runId: "The run's place in the order of its task's runs, and a random part.",
  argv: "The command that ran.",
  cwd: "The folder that it ran in, relative to the root.",
  status: "The verdict when the record was saved. Ask checkpoint status for today's.",
  result: "How the command alone fared. Null while it runs.",
  exitCode: "Null if the command never started, or died by a signal.",
  signal: "The signal that ended the command, if one did.",
  startedAt: "When the run started, in ISO 8601.",
  checkedAt: "When the run was judged, in ISO 8601. Null while it runs.",
  durationMs: "How long it took, in milliseconds. Null while it runs.",
  files: "The task's input entries.",
  beforeHashes: "Each entry's SHA-256 before the run. Null where it matched nothing.",
  hashes: "Each entry's SHA-256 after the run. Null where it matched nothing.",
  fingerprint: "A SHA-256 over all that a pass rests on. Null until the inputs were read.",
  log: "The run's stdout and stderr, relative to the root.",
  logHash: "The SHA-256 of the log.",
  tests: "The test counts, if the task's expectations read any.",
  task: "The name of the task.",
  reasons: "What was wrong with the run itself, whatever has changed since.",
  failures: "The first tests that failed, with their messages and the commands that rerun them.",
  errorLines: "The lines of the output that say why it failed, if no test did.",
  testList: "The SHA-256 of the list of tests that history keeps, and how many tests it lacks.",
  reports: "The test reports that were read, with their SHA-256.",
  logBytes: "The size of the log.",
  logOmittedBytes: "How much output was left out of the log, past maxLogBytes.",
  manifestHash: "The SHA-256 of the list of input files that history keeps.",
  basis: "The digests that make up the fingerprint.",
  git: "The commit and branch at the time. They are no part of the fingerprint.",
  platform: "The operating system and architecture, such as linux-x64.",
  clean: "True if it ran in a copy that held only its inputs.",
  environment:
    "The programs, packages, settings files and prerequisites' outputs that it ran on, as digests. Null with trackEnvironment off.",
  outputs: "The digest of the outputs that it left, and how many files each entry matched.",
  warnings: "What deserves a look, but changes no verdict.",
  copiedFrom: "commit or index, if that copy was not made from the working tree.",
  seen: "The ids of the earlier runs on these inputs that were in history when it started.",
  owner: "The process that is running the task.",
  seal: "A SHA-256 of all other fields. It shows an edit, though anyone could compute a new one.",
};
