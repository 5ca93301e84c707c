import type { Thread } from '../../archive/format/records.js';
import type { ThreadName } from '../results.js';

export const nameOf = ({ site, thread, title, board }: Thread): ThreadName => ({ host: site, thread, title, board });
