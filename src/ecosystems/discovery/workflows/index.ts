import type { Folder, ProjectFiles } from "../project-files.ts";
import type { Found, Skipped } from "../types.ts";
import { readGitHub } from "./github.ts";
import { readGitLab } from "./gitlab.ts";
import { scriptsOfTravis } from "./travis.ts";

const UNREAD =
  /^(\.travis\.yml|\.circleci\/config\.yml|azure-pipelines\.yml|\.?appveyor\.yml|Jenkinsfile|bitbucket-pipelines\.yml|\.drone\.yml|\.cirrus\.yml|\.woodpecker\.ya?ml|\.buildkite\/pipeline\.yml)$/;

/** Every command of the jobs that CI runs on a change. */
export function readCi(tree: ProjectFiles): Required<Found> {
  const root = tree.folder(".");
  const found = [...readGitHub(root), ...readGitLab(root)];
  const unread = root.matching(UNREAD).map((source) => onlyListed(root, source));
  // The jobs of a matrix mostly run the same commands.
  const proposals = found.flatMap((each) => each.proposals ?? []);
  return {
    proposals: [...new Map(proposals.map((each) => [JSON.stringify(each), each])).values()],
    skipped: [...found.flatMap(({ skipped = [] }) => skipped), ...unread],
    warnings: found.flatMap(({ warnings = [] }) => warnings),
  };
}

function onlyListed(root: Folder, source: string): Skipped {
  const scripts = source === ".travis.yml" ? scriptsOfTravis(root.text(source)) : undefined;
  const rule = "checks are taken only from GitHub's and GitLab's CI files";
  return { name: source, source, reason: scripts ? `it runs ${scripts}, but ${rule}` : rule };
}
