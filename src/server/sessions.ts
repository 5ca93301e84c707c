import { createHmac, randomBytes } from 'node:crypto';
import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';

const MAX_SESSIONS = 1000;

function readExpiries(file: string | undefined): Map<string, number> {
  try {
    return new Map(file === undefined ? [] : (JSON.parse(readFileSync(file, 'utf8')) as [string, number][]));
  } catch {
    // Without the file, people sign in again.
    return new Map();
  }
}

/** The browsers that are signed in. `file` keeps them across a restart, and a new token ends them all. */
export class Sessions {
  /** By the keyed hash of a session's id, so that the file admits nobody. The oldest is first. */
  private expiries: Map<string, number>;

  constructor(
    private readonly token: string,
    private readonly file: string | undefined,
  ) {
    this.expiries = readExpiries(file);
  }

  has(id: string): boolean {
    return (this.expiries.get(this.keyOf(id)) ?? 0) > Date.now();
  }

  /** Gives the new session's id. */
  begin(seconds: number): string {
    const id = randomBytes(24).toString('base64url');
    const current = [...this.expiries].filter(([, expires]) => expires > Date.now());
    this.expiries = new Map(current.slice(1 - MAX_SESSIONS)).set(this.keyOf(id), Date.now() + seconds * 1000);
    try {
      this.save();
    } catch {
      // A full disk must not lock the operator out. The session then ends at a restart.
    }
    return id;
  }

  /** Where the file cannot be written it is removed, so that the session cannot come back at a restart. */
  end(id: string): void {
    if (!this.expiries.delete(this.keyOf(id))) return;
    try {
      this.save();
    } catch {
      rmSync(this.file!, { force: true });
    }
  }

  private keyOf(id: string): string {
    return createHmac('sha256', this.token).update(id).digest('base64url');
  }

  private save(): void {
    if (this.file === undefined) return;
    writeFileSync(`${this.file}.new`, JSON.stringify([...this.expiries]), { mode: 0o600, flush: true });
    renameSync(`${this.file}.new`, this.file);
  }
}
