/** How one test runner can be made to name its tests. */
export interface Naming {
  command: RegExp;
  /** The names of the files that configure it. */
  settings?: RegExp;
  arrange(situation: Situation): Arrangement;
}

export interface Situation {
  /** Its command, and the text of its settings. */
  text: string;
  /** Whether flags that are appended to the task's argv reach it. */
  takesFlags: boolean;
  /** Where it may write JUnit XML, from its folder. Undefined if the task has other runners too. */
  report: string | undefined;
}

export interface Arrangement {
  flags?: string[];
  setEnv?: Record<string, string>;
  /** The project has chosen to retry failing tests, which its report will show. */
  retries?: boolean;
  /** What the user could do, where nothing can be arranged. */
  advice?: string;
}
