export { parseTime } from '../core/time.js';
