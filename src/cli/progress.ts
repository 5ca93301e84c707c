export interface Progress {
  update(done: number): void;
  /** Wipes the bar, so that a line can be printed. The next update draws it again. */
  clear: () => void;
  stop(): void;
}

const NO_PROGRESS: Progress = { update() {}, clear() {}, stop() {} };

/** A bar on standard error, if that is a terminal. `total` is in bytes, and null when it is not known. */
export async function byteProgress(total: number | null): Promise<Progress> {
  const { stderr } = process;
  if (!stderr.isTTY) return NO_PROGRESS;
  const { Presets, SingleBar } = await import('cli-progress');
  const format =
    total === null ? '{value} MB read' : '{bar} {percentage}%  {value} of {total} MB  {eta_formatted} left';
  const bar = new SingleBar(
    { format, clearOnComplete: true, forceRedraw: true, linewrap: true },
    Presets.shades_classic,
  );
  const megabytes = (bytes: number): number => Math.ceil(bytes / 1e6);
  bar.start(megabytes(total ?? Number.MAX_SAFE_INTEGER), 0);
  return {
    update: (done) => bar.update(megabytes(done)),
    clear: () => void stderr.write('\r\x1b[K'),
    stop: () => bar.stop(),
  };
}
