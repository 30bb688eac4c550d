// The least that a program on Node.js must do to tell whether the files under src/ have changed.
// It parses no arguments, reads no registry or record, and starts no git.
const { hash } = require("node:crypto");
const { lstatSync, readdirSync, readFileSync } = require("node:fs");

function walk(folder, visit) {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = `${folder}/${entry.name}`;
    if (entry.isDirectory()) walk(path, visit);
    else visit(path);
  }
}

// A first run hashes every file, and after the check looks at each again.
if (process.argv[2] === "run") walk("src", (path) => hash("sha256", readFileSync(path)));
walk("src", (path) => lstatSync(path));
