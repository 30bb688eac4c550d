import { expect, test } from "vitest";
import { AccessTracker } from "../../src/audit/trace/access-tracker.ts";
import { Effects } from "../../src/audit/trace/effects.ts";
import { Processes } from "../../src/audit/trace/processes.ts";

const ROOT = "/no-such-project";

/** Reads a trace in which `"name"` and `<~/name>` are written plainly, with `~` for the root. */
function follow(trace) {
  const tracker = new AccessTracker(ROOT);
  const effects = new Effects(tracker);
  const processes = new Processes(ROOT, (call, cwd) => effects.apply(call, cwd));
  const escaped = (text) =>
    Buffer.from(text.replace("~", ROOT)).toString("hex").replace(/../g, "\\x$&");
  for (const line of `1 execve("/no-such-shell", [...], 0x1) = 0\n${trace}`.split("\n")) {
    processes.line(
      line
        .trim()
        .replace(/"(.*?)"/g, (_, text) => `"${escaped(text)}"`)
        .replace(/<(~.*?)>/g, (_, text) => `<${escaped(text)}>`),
    );
  }
  return { isWhole: processes.end(), read: [...tracker.accesses.read].sort() };
}

test.skipIf(process.platform === "win32").each([
  [
    "interleaved halves of calls",
    `1 clone(flags=SIGCHLD) = 2
     1 openat(AT_FDCWD<~>, "a", O_RDONLY <unfinished ...>
     2 openat(AT_FDCWD<~>, "b", O_RDONLY <unfinished ...>
     1 <... openat resumed>) = 3<~/a>
     2 <... openat resumed>) = -1 ENOENT (No such file or directory)`,
    ["a"],
  ],
  [
    "a child that is printed before its parent names it, while another process forks",
    `1 fork() = 2
     1 chdir("one") = 0
     2 fchdir(5<~/two>) = 0
     1 vfork( <unfinished ...>
     2 vfork( <unfinished ...>
     3 execve("./x", [...], 0x1) = 0
     4 execve("./y", [...], 0x1) = 0
     1 <... vfork resumed>) = 4
     2 <... vfork resumed>) = 3`,
    ["one/y", "two/x"],
  ],
  [
    "a thread moves its whole process, and a child only itself",
    `1 clone3({flags=CLONE_VM|CLONE_FS|CLONE_THREAD} => {parent_tid=[2]}, 88) = 2
     1 clone(child_stack=NULL, flags=SIGCHLD) = 3
     2 chdir("shared") = 0
     3 chdir("own") = 0
     1 execve("x", [...], 0x1) = 0`,
    ["shared/x"],
  ],
  [
    "a thread that executes a program",
    `1 clone(flags=CLONE_FS|CLONE_THREAD) = 2
     2 execve("./x", [...], 0x1 <pid changed to 1 ...>
     1 +++ superseded by execve in pid 2 +++
     1 <... execve resumed>) = 0`,
    ["x"],
  ],
  [
    "a child whose parent was killed while forking",
    `1 fork() = 2
     2 vfork( <unfinished ...>
     3 execve("./x", [...], 0x1) = 0
     2 +++ killed by SIGKILL +++`,
    ["x"],
  ],
  [
    "folder descriptors",
    `1 openat(AT_FDCWD, "sub", O_RDONLY|O_DIRECTORY) = 3<~/sub>
     1 openat2(3<~/sub>, "a", {flags=O_RDONLY, resolve=0}, 24) = 4<~/sub/a>
     1 renameat(3<~/sub>, "b", 5<~/other>, "c") = 0
     1 open("other/c", O_RDWR) = 6<~/other/c>
     1 execveat(7<~/sub/x>, "", [...], 0x1, AT_EMPTY_PATH) = 0`,
    ["sub/a", "sub/b", "sub/x"],
  ],
  [
    "a read before an overwrite counts, and one after it does not",
    `1 open("a", O_RDONLY) = 3<~/a>
     1 creat("a", 0644) = 3<~/a>
     1 open("b", O_WRONLY|O_CREAT, 0644) = 3<~/b>
     1 ftruncate(3<~/b>, 0) = 0
     1 open("b", O_RDONLY) = 3<~/b>
     1 truncate("c", 10) = 0
     1 open("c", O_RDONLY) = 3<~/c>`,
    ["a", "c"],
  ],
  [
    "contents are followed through exchanges and renamed folders",
    `1 creat("old/new", 0644) = 3<~/old/new>
     1 rename("old", "moved") = 0
     1 open("moved/new", O_RDONLY) = 3<~/moved/new>
     1 renameat2(AT_FDCWD<~>, "moved/a", AT_FDCWD<~>, "b", RENAME_EXCHANGE) = 0
     1 open("b", O_RDONLY) = 3<~/b>
     1 rename("c", "/elsewhere") = 0`,
    ["c", "old/a"],
  ],
  ["a sibling of the root", `1 open("~-copy/a", O_RDONLY) = 3<~-copy/a>`, []],
])("%s", (_, trace, read) => {
  expect(follow(trace)).toEqual({ isWhole: false, read });
  expect(follow(`${trace}\n1 +++ exited with 0 +++`)).toEqual({ isWhole: true, read });
});
