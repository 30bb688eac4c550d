/** A workspace tool saying that a package's script starts. */
export interface ScriptStart {
  /** What it may put, with ": ", before each line of that script. */
  prefix: string | undefined;
  /** Whether the output comes from the tool's cache. */
  isReplay: boolean;
  /** Whether unprefixed lines are that script's too, up to the next heading. */
  isHeading: boolean;
}

/** `packages/cart test$ vitest run` */
const PNPM = /^([^\s$][^$]{0,300} [^\s$]{1,100})\$ /;
/** `[cart]: Process started` */
const YARN = /^(\[\S{1,300}\]): Process started$/;
/** `cart:test: cache miss, executing 55df11bcf41f6e1a`, which has no prefix in some CI logs. */
const TURBO = /^(?:(\S{1,300}): )?cache (hit|miss|bypass)\b[a-z ,()]* [\da-f]{16}$/;
/** `> nx run cart:test  [local cache]`, which has a mark before it in some CI logs. */
const NX = /^(?:\S{1,20} )?> nx run ([^\s:]{1,300}):\S+( .*\[[^\]]{0,80}cache[^\]]{0,80}\])?/;

export function scriptStartIn(line: string): ScriptStart | undefined {
  const turbo = TURBO.exec(line);
  if (turbo) return { prefix: turbo[1], isReplay: turbo[2] === "hit", isHeading: !turbo[1] };
  const nx = NX.exec(line);
  if (nx) return { prefix: nx[1], isReplay: nx[2] !== undefined, isHeading: true };
  const prefix = ((line.includes("$ ") && PNPM.exec(line)) || YARN.exec(line))?.[1];
  return prefix === undefined ? undefined : { prefix, isReplay: false, isHeading: false };
}
