import { Random } from '../../captures/generator/random.js';
import { forum } from './forum.js';
import * as wire from './wire.js';

/** Each makes one input from its chance, and throws if the parser mishandles it. */
export const TARGETS: Record<string, (random: Random) => void | Promise<void>> = { ...wire, forum };

/** A round depends on its seed alone, so one that fails can be run again by itself. */
export const runRound = (target: string, seed: number) => TARGETS[target]!(new Random(Math.imul(seed, 0x2c1b3c6d)));
