import { commandLine } from "../../support/text.ts";
import { URL_VARIABLE, type WorkflowNeeds } from "./needs.ts";

/** It has git, curl and a C compiler. */
const PLAIN_IMAGE = "buildpack-deps:stable";

export function gitlabPipeline({ root, evidence, setups, exec }: WorkflowNeeds): object {
  const inFolder = (folder: string, line: string): string =>
    folder === "." ? line : `(${commandLine(["cd", `./${folder}`])} && ${line})`;
  const program = exec ? `${exec} checkpoint` : "/tmp/checkpoint";
  const download = `curl -fsSL "$${URL_VARIABLE}" -o ${program} && chmod +x ${program}`;
  const report = `${evidence}/report.xml`;
  return {
    checkpoint: {
      image: (setups.find((setup) => setup.exec === exec) ?? setups[0])?.image ?? PLAIN_IMAGE,
      rules: [
        { if: '$CI_PIPELINE_SOURCE == "merge_request_event"' },
        { if: "$CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH" },
      ],
      variables: { GIT_DEPTH: "0" },
      script: [
        ...setups.flatMap(({ install, folder }) => install.map((line) => inFolder(folder, line))),
        ...(exec ? [] : [download]),
        `${program} ${commandLine([...(root === "." ? [] : ["-C", root]), "ci", "--report", report])}`,
      ],
      artifacts: { when: "always", paths: [evidence], reports: { junit: report } },
    },
  };
}
