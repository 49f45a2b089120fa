const ENGLISH = `a about after again all also am an and any are as at be because been before being both but by can could
  d did didn do does doesn doing don during each for from had has have having he her here hers herself him himself his how
  i if in into is isn it its itself just ll m many me might more most much my myself no nor not of on or other our ours
  re s shall she should so some such t than that the their theirs them then there these they this those to too us ve very
  was wasn we were what when where whether which while who whom whose why will with would you your yours`;

/** Without those that mean something in English, such as "die" and "war". */
const GERMAN = `aber auch auf aus bei das dass dem den der des du ein eine einem einen einer eines er es für haben hatte
  ich ihr im ist nach nicht noch oder sich sie sind über um und uns vom von wann warum welche welcher welches wer werden
  wie wir wird wo wurde zu zum zur`;

const STOP_WORDS = new Set(`${ENGLISH} ${GERMAN}`.split(/\s+/));

/** Words that say little about what a query is after. They are indexed all the same. */
export const isStopWord = (word: string): boolean => STOP_WORDS.has(word.toLowerCase());
