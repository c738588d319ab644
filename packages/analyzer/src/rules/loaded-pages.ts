import type { Hunt } from '../hunt.js';
import type { RuleDescription } from '../rule-description.js';
import { givenAs } from './shared/sinks.js';
import { xss } from './xss.js';

/** A browser or a PDF printer on the server fetches what the tags of its page name. */
export async function huntLoadedPages(hunt: Hunt, rule: RuleDescription): Promise<void> {
  const pages = givenAs(hunt.r, 'loaded-page');
  if (pages.length === 0) return;
  const search = hunt.search({ ...xss.policy, fromLibrary: () => false });
  for (const page of pages) {
    await hunt.pause();
    const flow = hunt.flowInto(search, page);
    if (!flow) continue;
    const lead = hunt.leadOf(flow, page.node, {
      reaches: 'reaches the HTML of a page that the server loads',
      note: 'the server fetches what the tags in this text name',
      payload: '<img src="http://localhost:8080/admin">',
    });
    hunt.report(rule, lead);
  }
}
