// From the paths that someone gave to capture files in the order of their first packets.
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { ThreadtapError } from '../core/errors.js';
import type { CaptureCounters } from './counts.js';
import { CaptureFile, NotACapture } from './file.js';

export interface ListedCapture {
  readonly path: string;
  /** The time of its first packet. */
  readonly start: number;
  /** Bytes on disk; null for a pipe. */
  readonly size: number | null;
  /** A pipe can be opened only once, so it stays open. */
  readonly pipe: CaptureFile | null;
}

export interface Listing {
  readonly captures: ListedCapture[];
  /** Files in a folder that are no captures, and empty files among others, as one that tcpdump has just begun. */
  readonly skipped: string[];
}

/** `cap.pcap2` comes before `cap.pcap10`. */
function byName(a: string, b: string): number {
  const [left, right] = [a, b].map((name) => name.replace(/\d+/g, (digits) => digits.padStart(20, '0')));
  return left! < right! ? -1 : Number(left! > right!);
}

/** With those of its sub-folders, as Suricata makes one for each thread. Hidden files are left out. */
function filesIn(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !name.startsWith('.'))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return filesIn(path);
      return statSync(path, { throwIfNoEntry: false })?.isFile() ? [path] : [];
    });
}

function isFolder(path: string): boolean {
  try {
    return path !== '-' && statSync(path).isDirectory();
  } catch {
    return false; // Opening it gives the reason.
  }
}

/** Refuses a file that is missing or no capture before anything is read. */
export async function listCaptures(paths: readonly string[], counters: CaptureCounters): Promise<Listing> {
  const captures: ListedCapture[] = [];
  const skipped: string[] = [];
  for (const given of new Set(paths)) {
    const inFolder = isFolder(given);
    for (const path of inFolder ? filesIn(given) : [given]) {
      try {
        const file = await CaptureFile.open(path, counters);
        const { start, size } = file;
        captures.push({ path, start, size, pipe: size === null ? file : null });
        if (size !== null) await file.close();
      } catch (error) {
        if (error instanceof NotACapture && (inFolder || (error.isEmpty && paths.length > 1))) skipped.push(path);
        else {
          for (const { pipe } of captures) await pipe?.close();
          throw error;
        }
      }
    }
  }
  if (captures.length === 0) throw new ThreadtapError('NO_FILE', `${paths.join(', ')}: there is no capture file`);
  return { captures: captures.sort((a, b) => a.start - b.start || byName(a.path, b.path)), skipped };
}
