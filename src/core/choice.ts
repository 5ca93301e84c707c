import { z } from 'zod';

/** One of these words in a file that a person wrote, in any letter case. */
export function choice<const Word extends string>(words: readonly Word[]): z.ZodType<Word> {
  const spelled = (given: unknown): unknown =>
    words.find((word) => typeof given === 'string' && word.toLowerCase() === given.toLowerCase()) ?? given;
  return z.preprocess(spelled, z.enum(words));
}
