const isLowSurrogate = (code: number): boolean => code >= 0xdc00 && code <= 0xdfff;

/** `index`, or the position before it if it falls inside a character. */
export const characterEdge = (text: string, index: number): number =>
  index > 0 && isLowSurrogate(text.charCodeAt(index)) ? index - 1 : index;

/** Like `slice`, but never splits a character. Adjacent slices add up to the text. */
export const sliceText = (text: string, start: number, end = text.length): string =>
  text.slice(characterEdge(text, start), characterEdge(text, end));
