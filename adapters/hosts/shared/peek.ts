/** The first chunk that `isWanted`, or undefined if the stream ends or fails first. Then cancels `copy`. */
export async function peek<Chunk>(
  copy: ReadableStream<Chunk>,
  isWanted: (chunk: Chunk) => boolean,
): Promise<Chunk | undefined> {
  const reader = copy.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      if (isWanted(next.value)) return next.value;
    }
  } catch {
    // Whoever reads the other copy meets the same failure.
  } finally {
    letGo(reader);
  }
  return undefined;
}

/** Cancels without waiting: one half of a teed stream is only cancelled once the other half is done. */
export function letGo(stream: { cancel(): Promise<void> } | null): void {
  stream?.cancel().catch(() => {});
}
