import { alias, derived, rows, sanitizer } from '../rows.js';

const GOQUERY = '[github.com/PuerkitoBio/goquery]';

// A parsed document, and each part of it, stands for the text that it was read from.
const pages = rows(
  derived('[golang.org/x/net/html].Parse', '(0) -> ()', 'decode'),
  alias('Selection', `${GOQUERY}.{Document,Selection,NewDocumentFromReader,NewDocumentFromNode}()`),
  alias('Selection', '#Selection.{Find,Filter,First,Last,Eq,Children,Parent}()'),
  derived(`${GOQUERY}.{NewDocumentFromReader,NewDocumentFromNode}`, '(0) -> ()'),
  derived('#Selection.{Find,Filter,First,Last,Eq,Children,Parent}', 'this -> ()', 'part'),
  derived('#Selection.{Each,EachWithBreak}', 'this -> (0)<1>', 'part'),
  derived('#Selection.{Attr,AttrOr,Text}', 'this -> ()', 'query'),
  // The program may have taken elements out.
  derived('#Selection.Html', 'this -> ()', 'maybe'),
  sanitizer('#Selection.{Length,Remove,RemoveAttr,SetAttr}'),
);

const mails = rows(
  derived('[net/mail].ReadMessage', '(0) -> ()', 'part'),
  derived('[net/mail].{ParseAddress,ParseAddressList}', '(0) -> ()', 'part'),
  derived('[mime].ParseMediaType', '(0) -> ().$1', 'query'),
  alias('MailParser', '[github.com/jhillyerd/enmime]', '[github.com/jhillyerd/enmime].NewParser()'),
  derived('#MailParser.ReadEnvelope', '(0) -> ()', 'query'),
);

export const documents = rows(pages, mails);
