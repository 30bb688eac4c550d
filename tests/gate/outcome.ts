/** Each task's status and reason codes as one line. */
export function verdicts({ json }) {
  const lineOf = ({ status, reasons }) => [status, ...reasons.map(({ code }) => code)].join(" ");
  return Object.fromEntries(json.tasks.map((task) => [task.name, lineOf(task)]));
}

/** Each finding as one line, such as "blocks weakened:test". */
export function findings({ json }) {
  return json.findings.map(
    ({ effect, code, task }) => `${effect} ${code}${task ? `:${task}` : ""}`,
  );
}
