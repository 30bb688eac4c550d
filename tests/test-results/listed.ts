import { gunzipSync } from "node:zlib";

/** The tests in a list's file, each as "outcome file: name". */
export function namesIn(bytes) {
  const lines = bytes ? gunzipSync(bytes).toString().trimEnd().split("\n") : [];
  return lines.map((line) => {
    const [outcome, file, name] = line.split("\t");
    return `${outcome} ${[file, name].filter(Boolean).join(": ")}`;
  });
}
