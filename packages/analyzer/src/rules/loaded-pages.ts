import type { RuleContext } from '../rule-context.js';
import { givenAs } from './shared/sinks.js';
import { xss } from './xss.js';

/** A browser or a PDF printer on the server fetches what the tags of its page name. */
export async function reportLoadedPages(cx: RuleContext): Promise<void> {
  const pages = givenAs(cx.r, 'loaded-page');
  if (pages.length === 0) return;
  const search = cx.search({ ...xss.policy, fromLibrary: () => false });
  for (const page of pages) {
    await cx.reportFlow(search, page, {
      reaches: 'reaches the HTML of a page that the server loads',
      note: 'the server fetches what the tags in this text name',
      payload: '<img src="http://localhost:8080/admin">',
    });
  }
}
