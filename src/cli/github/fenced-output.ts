import { randomUUID } from "node:crypto";
import { defused } from "../../render/github.ts";
import { Output } from "../output.ts";

/**
 * A stream that a GitHub Actions runner reads, and takes commands from. Strings are our own lines,
 * and are defused. Bytes are a check's: they go through unchanged while commands are switched off.
 */
export class FencedOutput extends Output {
  /** What switches commands on again. A check never learns it. */
  #token: string | undefined;

  override stream(data: string | Uint8Array): Promise<void> | undefined {
    if (typeof data === "string") return super.stream(defused(data));
    if (this.#token === undefined && data.length > 0) {
      const token = randomUUID();
      this.command(`::stop-commands::${token}`);
      this.#token = token;
    }
    return super.stream(data);
  }

  /** A line that the runner is meant to obey. */
  command(line: string): void {
    this.closeFence();
    this.endLine();
    void super.stream(`${line}\n`);
  }

  closeFence(): void {
    const token = this.#token;
    this.#token = undefined;
    if (token !== undefined) this.command(`::${token}::`);
  }
}
