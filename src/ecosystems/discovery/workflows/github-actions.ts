type Inputs = Record<string, string>;

/** The command that an action runs, by its inputs. */
const COMMANDS: [action: RegExp, command: (inputs: Inputs) => string | undefined][] = [
  [/^actions-rs\/cargo$/, ({ command = "", args = "" }) => `cargo ${command} ${args}`],
  [/\/(clippy-check|clippy-action)$/, ({ args = "" }) => `cargo clippy ${args}`],
  [/^actions-rust-lang\/rustfmt$/, () => "cargo fmt --all --check"],
  [/\/golangci-lint-action$/, ({ args = "" }) => `golangci-lint run ${args}`],
  [/\/staticcheck-action$/, () => "staticcheck ./..."],
  [/^(pre-commit\/action|j178\/prek-action)$/, () => "pre-commit run --all-files"],
  [/\/ruff-action$/, ({ args = "check", src = "." }) => `ruff ${args} ${src}`],
  [/^psf\/black$/, ({ options = "--check", src = "." }) => `black ${options} ${src}`],
  [/\/pyright-action$/, () => "pyright"],
  [/\/gradle-build-action$/, (inputs) => (inputs.arguments ? `gradle ${inputs.arguments}` : "")],
  [/\/meson-build$/, ({ action = "build" }) => `meson ${action}`],
  [/\/(retry|xvfb-action|setup-xvfb)$/, ({ command, run }) => command ?? run],
];

/** These prepare the machine or report on the job, and check nothing. */
const NO_CHECK =
  /checkout|setup|install|cache|toolchain|artifact|upload|harden-runner|codecov|coveralls|login|labeler|alls-green|paths-filter|github-script|comment|dev-cmd|get-cmake/i;

/** Empty for an action that checks nothing, and undefined for one that is not known. */
export function commandOfAction(action: string, inputs: Inputs): string | undefined {
  const known = COMMANDS.find(([pattern]) => pattern.test(action))?.[1](inputs);
  return known ?? (NO_CHECK.test(action) ? "" : undefined);
}
