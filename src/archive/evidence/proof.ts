// Whether a page proves a write whose answer did not. A stranger chose every byte of that write, and may have copied
// words that were there already, so the page has to show something new that is the write's.
import type { Block, Content, Rename, View, Write } from '../../forum/observation.js';
import type { Reads } from '../read/reads.js';
import { numericId } from '../write/writer.js';
import { follows, isPrompt, isStale, type Sight } from './order.js';
import { lastTextsOf, ZONES_MS } from './reused-ids.js';
import { sameContent, showsAddresses } from './same-content.js';
import { CONTAINED, isSlight, rendersForm, sameText, sameWords, similarity, wordsMissing } from './similarity.js';

function showsForm(page: Content, form: Content, prompt: boolean): boolean {
  if (sameWords(form, page)) return true;
  if (wordsMissing(form, page) > 0 || wordsMissing(page, form) > 0)
    return rendersForm(form, page) && similarity(form, page) >= CONTAINED;
  return prompt || !isSlight(form);
}

/** The block that proves the write, `true` if the page's title does, and undefined if nothing does. */
export function proofOf(reads: Reads, write: Write | Rename, view: View, page: Sight): Block | true | undefined {
  if (isStale(page, write)) return undefined;
  const thread = reads.thread(view.site, view.thread);
  const retitles =
    write.title !== null && write.title === view.title && thread?.title !== null && thread?.title !== write.title;
  if (write.kind === 'rename') return retitles ? true : undefined;
  const prompt = isPrompt(page, write);
  return view.blocks.findLast((block) => {
    const { content } = block;
    if (!content || (write.post ?? block.post) !== block.post || !showsForm(content, write.content, prompt))
      return false;
    const known = reads.postById(view.site, block.post);
    if (write.behavior !== 'ETB') {
      const isOld = write.rendered !== null && Date.parse(block.posted ?? '') < write.rendered - ZONES_MS;
      const isBelow = (numericId(block.post) ?? Infinity) <= (thread?.highest?.id ?? -1);
      const fitsPlace = block.first !== (write.behavior !== 'PNTB') && (write.thread ?? view.thread) === view.thread;
      return (
        fitsPlace &&
        !isOld &&
        (known ? reads.isDeleted(known) && !sameContent(known.latest?.content, content) : !isBelow)
      );
    }
    if (!known?.latest) return prompt && write.post !== null;
    const latest = known.latest.content;
    // A write that was accepted and is still waiting for its page explains the page as well.
    if (known.latest.shown === null && sameWords(latest, content) && showsAddresses(content, latest)) return false;
    if (sameContent(latest, content)) return retitles && thread?.opener === known.number;
    if (sameText(latest, content) && !showsAddresses(content, write.content)) return false;
    const isEarlier = lastTextsOf(reads, known).some((text) => sameContent(text, content));
    return (
      (!isEarlier || page.audience === 'member') && similarity(write.content, content) >= similarity(latest, content)
    );
  });
}

/** A member's page that does not prove the write, though it shows the post or the title that the write was for. */
export function disproves(view: View, page: Sight, write: Write | Rename): boolean {
  if (page.audience !== 'member' || !follows(page, write)) return false;
  return write.kind === 'rename' ? view.title !== null : view.blocks.some(({ post }) => post === write.post);
}
