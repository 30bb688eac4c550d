// Only the command line may change V8's flags: the library is a guest.

const MANY_FILES = 50_000;
const flagsSet = new Set<string>();

/**
 * Each check is followed by a new scan, and V8 lets the heap grow to four times what is in use
 * before it collects the old ones.
 */
export function limitHeapGrowthFor(fileCount: number): void {
  if (fileCount >= MANY_FILES) setFlag("--heap-growing-percent=10");
}

/** Also gives up the 32 MB that V8 keeps for new objects. That would slow a watcher by half. */
export function keepHeapSmallFor(fileCount: number): void {
  limitHeapGrowthFor(fileCount);
  if (fileCount >= MANY_FILES) setFlag("--optimize-for-size");
}

function setFlag(flag: string): void {
  if (flagsSet.has(flag)) return;
  flagsSet.add(flag);
  process.getBuiltinModule("node:v8").setFlagsFromString(flag);
}
