/** One jump forward never counts for more, so a clock that is set does not make every connection idle. */
const MAX_STEP_MILLIS = 10_000;
/** Times that run on for this long behind the latest one mean that the clock was set back. */
const SET_BACK_MILLIS = 1000;

/** Turns capture times, which may jump either way, into a time that only moves forward. */
export class Clock {
  /** Milliseconds since the first frame. */
  now = 0;
  private latest = NaN;
  private behindSince = Infinity;

  see(time: number): void {
    const step = time - this.latest;
    if (step >= 0) this.now += Math.min(step, MAX_STEP_MILLIS);
    else if (step < 0) {
      this.behindSince = Math.min(this.behindSince, time);
      if (time - this.behindSince < SET_BACK_MILLIS) return;
    }
    this.latest = time;
    this.behindSince = Infinity;
  }
}
