const ROW = 16;

/**
 * Remembers the term of one short word in each slot. Most of any text is such words, and indexing waits on memory more
 * than on anything else, so their spellings lie side by side in one array: a length, then the code units.
 */
export class ShortWords {
  private readonly spellings: Uint16Array;
  private readonly terms: string[];

  constructor(slots: number) {
    this.spellings = new Uint16Array(slots * ROW);
    this.terms = new Array<string>(slots).fill("");
  }

  termOf(slot: number, text: string, start: number, end: number): string | undefined {
    const { spellings } = this;
    const term = this.terms[slot];
    let place = slot * ROW;
    if (spellings[place] !== end - start) return undefined;
    for (let at = start; at < end; at++) if (spellings[++place] !== text.charCodeAt(at)) return undefined;
    return term;
  }

  remember(slot: number, spelling: string, term: string): void {
    if (spelling.length >= ROW) return;
    this.spellings[slot * ROW] = spelling.length;
    for (let at = 0; at < spelling.length; at++) this.spellings[slot * ROW + 1 + at] = spelling.charCodeAt(at);
    this.terms[slot] = term;
  }
}
