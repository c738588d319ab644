/** Each format reads the options that apply to it. JSON always holds the whole report. */
export interface RenderOptions {
  /** Use ANSI colours. Default: false. */
  color?: boolean | undefined;
  /** The terminal's width in columns. Default: 100; kept within 40 to 160. */
  width?: number | undefined;
  /** List the undecided leads, instead of only counting them. Default: false. */
  showHypotheses?: boolean | undefined;
  /** List each cause for which input is lost, and not only the largest. Default: false. */
  showGaps?: boolean | undefined;
}
