import type { Activity, WatchView } from "../run/watch/types.ts";
import { messageOf } from "../support/errors.ts";
import { listOf } from "../support/text.ts";
import { findingLines, section } from "./status.ts";
import type { Style } from "./style.ts";
import { taskTable } from "./task-table.ts";
import { bulleted, errorLines, wrapped } from "./text.ts";
import { lastLine, verdictOf } from "./verdict.ts";

/** The table that `run --watch` keeps up to date. */
export function watchLines({ report, activity, looping }: WatchView, style: Style): string[] {
  const doing = wrapped(activityText(activity), style.columns).map(style.dim);
  if (activity.kind === "broken") {
    // The table would be out of date, and could show a pass that no longer holds.
    const lines = errorLines(`error: ${messageOf(activity.error)}`);
    return [...lines.flatMap((line) => wrapped(line, style.columns)).map(style.red), ...doing];
  }

  const { word, summary } = verdictOf(report);
  const loops = looping.flatMap((loop) =>
    bulleted(style.yellow("!"), loopText(loop), style.columns),
  );
  return [
    ...section(taskTable(report.tasks, style, false)),
    ...section([...findingLines(report.findings, style), ...loops]),
    lastLine(report.ok ? style.green(word) : style.red(word), summary, null, style),
    ...doing,
  ];
}

function activityText(activity: Activity): string {
  switch (activity.kind) {
    case "working":
      return "Running what is due. Ctrl-C ends the watch.";
    case "idle":
      return "Watching for changes. Ctrl-C ends the watch.";
    case "giving-way":
      return `Leaving ${listOf(activity.tasks)} to another run, and watching for changes.`;
    case "paused": {
      const cause =
        activity.by === "cancel" ? "The run was cancelled" : "A check did not pass (--bail)";
      return `${cause}. Watching for the next edit.`;
    }
    case "broken":
      return "Nothing runs until that is mended. Watching for changes.";
  }
}

function loopText({ task, paths }: WatchView["looping"][number]): string {
  const cause =
    paths.length > 0
      ? `${listOf(paths)} changed during each of its last runs`
      : "it is due again after every run, as when one check writes another's inputs";
  return `${task} waits for the next edit: ${cause}.`;
}
