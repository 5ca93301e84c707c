export const sensorLimits = {
  /** The kernel's ring for each interface. */
  captureBufferBytes: 64 * 2 ** 20,
  /** Batches of 4 MB that may wait for the workers. Views are shed once these are three quarters full. */
  maxQueuedBatches: 40,
  /** Observations applied but not yet on disk. Past this, the pipeline waits for the disk. */
  maxUnsavedObservations: 20_000,
  /** The same by their size. */
  maxUnsavedBytes: 2 ** 20,
  /** A worker whose JavaScript heap passes this is replaced. */
  maxWorkerHeapBytes: 2 ** 30,
};
