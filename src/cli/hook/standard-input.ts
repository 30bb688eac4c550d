const MOST_BYTES = 64 * 2 ** 20;
const IDLE_TIMEOUT_MS = 10_000;

/** Reads stdin, with limits on size and idle time: a caller may leave the pipe open. */
export function readStandardInput(): Promise<Buffer> {
  const { stdin } = process;
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    let size = 0;
    const finish = (): void => {
      clearTimeout(timer);
      stdin.destroy();
      resolve(Buffer.concat(chunks));
    };
    const timer = setTimeout(finish, IDLE_TIMEOUT_MS);
    stdin.on("end", finish).on("error", finish);
    stdin.on("data", (chunk: Buffer) => {
      chunks.push(chunk);
      size += chunk.length;
      timer.refresh();
      if (size > MOST_BYTES) finish();
    });
  });
}
