const MOST_BYTES = 64 * 2 ** 20;
const PATIENCE_MS = 10_000;

/** What the caller sent. One that never closes the pipe, or never stops, does not hang us. */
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
    const timer = setTimeout(finish, PATIENCE_MS);
    stdin.on("end", finish).on("error", finish);
    stdin.on("data", (chunk: Buffer) => {
      chunks.push(chunk);
      size += chunk.length;
      timer.refresh();
      if (size > MOST_BYTES) finish();
    });
  });
}
