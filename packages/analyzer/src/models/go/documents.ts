import { alias, derived, rows, sanitizer, source } from '../rows.js';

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

// Whoever wrote a mail chose all that is in it, wherever it was kept since.
const mails = rows(
  source('message', '[net/mail].ReadMessage().*'),
  derived('[net/mail].{ParseAddress,ParseAddressList}', '(0) -> ()', 'part'),
  derived('[mime].ParseMediaType', '(0) -> ().$1', 'query'),
  alias('MailParser', '[github.com/jhillyerd/enmime]', '[github.com/jhillyerd/enmime].NewParser()'),
  source('message', '#MailParser.ReadEnvelope().*'),
  sanitizer('[net/mail].ReadMessage'),
  sanitizer('#MailParser.ReadEnvelope'),
);

export const documents = rows(pages, mails);
