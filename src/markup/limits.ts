export const markupLimits = {
  /** Nesting of the markup in one post. */
  maxDomDepth: 256,
  /** Elements in one post. */
  maxDomElements: 50_000,
};

export type DomLimits = typeof markupLimits;

export const MARKUP_FAULTS = {
  dom_depth: "A post's markup is nested deeper than the limit.",
  dom_elements: 'A post or a page has more elements than the limit.',
  selector_steps: 'A selector needs more steps than the limit on one post or page.',
} as const;

/** Markup is past one of the limits. The caller gives up the post or page, and counts `reason`. */
export class MarkupLimitError extends Error {
  constructor(readonly reason: keyof typeof MARKUP_FAULTS) {
    super(MARKUP_FAULTS[reason]);
  }
}
