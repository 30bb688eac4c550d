/** A folder that a check prints, and the one that the user should read in its place. */
export interface ShownAs {
  actual: string;
  shown: string;
}

export interface PathRewriter {
  /** Holds back an ending that may turn out to be the start of the path. */
  push(chunk: Buffer): Buffer;
  end(): Buffer;
}

/** Works on bytes, since output need not be text and a chunk may end inside a character. */
export function createPathRewriter({ actual, shown }: ShownAs): PathRewriter {
  const [from, to] = [Buffer.from(actual), Buffer.from(shown)];
  let held: Buffer = Buffer.alloc(0);
  return {
    push(chunk) {
      let rest = held.length > 0 ? Buffer.concat([held, chunk]) : chunk;
      const parts: Buffer[] = [];
      for (let at = rest.indexOf(from); at >= 0; at = rest.indexOf(from)) {
        parts.push(rest.subarray(0, at), to);
        rest = rest.subarray(at + from.length);
      }
      let cut = Math.max(0, rest.length - from.length + 1);
      while (!rest.subarray(cut).equals(from.subarray(0, rest.length - cut))) cut++;
      held = rest.subarray(cut);
      return Buffer.concat([...parts, rest.subarray(0, cut)]);
    },
    end: () => held,
  };
}

export function withPathsShown(text: string, shownAs: ShownAs | undefined): string {
  return shownAs ? text.split(shownAs.actual).join(shownAs.shown) : text;
}
