/** A `Map` or a `WeakMap`. */
interface Memory<K, V> {
  get(key: K): V | undefined;
  set(key: K, value: V): unknown;
}

export function remembered<K, V>(memory: Memory<K, V>, key: K, compute: () => V): V {
  const known = memory.get(key);
  if (known !== undefined) return known;
  const value = compute();
  memory.set(key, value);
  return value;
}

/** Computes on first use, then keeps the value. */
export function lazy<V>(compute: () => V): () => V {
  let box: { value: V } | undefined;
  return () => {
    box ??= { value: compute() };
    return box.value;
  };
}
