const MANY_FILES = 50_000;
let isLimited = false;

/**
 * Each check is followed by a new scan, and V8 lets the heap grow to four times what is in use
 * before it collects the old ones, and keeps 32 MB for new objects. Only the command line may
 * change that: the library is a guest.
 */
export function limitHeapGrowthFor(fileCount: number): void {
  if (isLimited || fileCount < MANY_FILES) return;
  isLimited = true;
  const v8 = process.getBuiltinModule("node:v8");
  v8.setFlagsFromString("--heap-growing-percent=10");
  v8.setFlagsFromString("--optimize-for-size");
}
