import { runHalf } from '../support/quick.js';

runHalf(1);
