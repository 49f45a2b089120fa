// Cue words file a sentence under a heading and tip its weight. A sentence with none competes like any other.

const cue = (words: string, unspaced: string): RegExp => new RegExp(`\\b(?:${words})\\b|${unspaced}`, "i");

/** Near the start of a clause, or after a word that makes an order of it. Elsewhere these tell of how things are. */
const ALWAYS = [
  "(?:never|always)",
  String.raw`(?<=(?:^|[.,:;!] )(?:[^ ]{1,40} ){0,3}\w+|\b(?:should|shall|please|you|you to) \w+)`,
  String.raw`(?<!\b(?:(?:he|she|they|it|that|there|who)(?:['’]\w+| will| is| are| can)?|i['’]\w+|you['’]re|ha[sd]|have|ve|was|were|not|isn['’]t) \w+)`,
  String.raw`(?:(?<!\bi \w+)|(?= (?:want|prefer|use)\b))(?! (?:been|mind|a|so|such|here|there)\b)`,
].join("");
const IMMER = String.raw`(?:nie|niemals|immer)(?! noch)(?<!\b(?:schon|noch|war(?:en)?|habe?|hatten?|bin) (?:\w+ )?\w+)`;
/** But not "that must have been fun". */
const MUST = String.raw`must(?<!that must)(?!['’]ve| have (?:been|felt|had|\w+ed)| feel| be (?:so|really|such)\b)`;

export const RULE = cue(
  `${ALWAYS}|${IMMER}|${MUST}|from now on|going forward|under no|(?<!to )make sure|keep in mind|remember (?:that|to)|i prefer|avoid|off.limits|only (?:ever )?use|stets|ab (?:jetzt|sofort)|keinen fall|keinesfalls|darfs?t|denk daran`,
  "(?:^|[,:;] |please |and )(?:do not|don'?t) (?!know|think|see|worry)|不要|不得|禁止|[务務]必|必[须須]|永[远遠]|始[终終]|一律|[记記]住|千[万萬]|切勿|絶対|必ず|常に|ないで|てはいけ",
);

export const DECISION = cue(
  "decided?|decision|agreed|chose|settled on|go(?:ing)? with|opted|we(?: will not| won't)|cause (?:is|was)|caused by|entschieden|beschlossen|entscheidung|ursache",
  "[决決]定|[采採]用|根本原因|原因[是はが]|決め|にしま[すし]",
);

/** The assistant has found out why something happens. */
export const FINDING = cue(
  "the (?:\\w+ )?(?:problem|issue|bug|reason|fault) (?:is|was)|because|turns out|liegt (?:an|am|daran)|weil",
  "因[为為]|[问問][题題](?:是|在)|問題は|ため[でに]",
);

/** A sentence that calls itself a correction. */
export const ERRATUM = /^(?:correction\b|korrektur\b|更正|訂正)/i;

/** The user takes back an instruction. */
export const WITHDRAWAL = cue(
  "you (?:can|may)(?= [^.]{1,60} (?:now|again)\\b)|(?:is|are) (?:fine|ok|okay|allowed) (?:now|after all|again)|(?:jetzt|nun) (?:wieder|doch)|darfst(?= (?:jetzt|nun|wieder))",
  "(?:^|[,:;] |please )(?:forget (?:that|the|about|what)|never mind|stop(?= \\w+ing)|(?:go|switch) back to|vergiss)\\b|不用再|[现現]在可以|取り消",
);

export const CORRECTION = cue(
  "correction|actually|instead|scratch that|i meant?|no longer|my mistake|(?:moved|changed|postponed|pushed|rescheduled|raised|lowered) to|(?:is|are) now|korrektur|stattdessen|doch|verschoben|sondern|nicht mehr",
  "^(?:no|sorry|wait|update|nein)[,:]|geändert|更正|[纠糾]正|改[为為成到]|推[迟遲]|其[实實]|訂正|変更|延期|ではなく|" +
    WITHDRAWAL.source,
);

export const PENDING = cue(
  "still (?:to do|needs?|ha(?:ve|s) to|open|missing|pending|outstanding)|yet to|remains? (?:to|open)|left to do|outstanding|reopened|(?:is|are) pending|next step (?:is|would be)|left for (?:later|a follow-up)|blocked (?:on|by)|noch (?:nicht|offen|zu)|steht noch aus|fehlt noch|ausstehend",
  "^(?:todo|to do|next(?: steps?)?|remaining(?: \\w+)?|what.s left|follow-ups?|pending|open(?: \\w+)?|offen|nächste schritte):|n[o']t (?:\\w+ ){0,8}yet|下一步|尚未|[还還][没沒]|[还還]需|待[办辦]|未完成|まだ|未(?:対応|実装|完了)|残って",
);

export const DONE = cue(
  "done|finished|completed?|fixed|resolved|implemented|written|wrote|added|merged|shipped|sent|deployed|erledigt|fertig|abgeschlossen|behoben|umgesetzt|geschrieben",
  "完成|已[经經]?|完了|[済]み|しました",
);

/** The assistant announcing its next move, or being polite. */
export const FILLER =
  /^(?:(?:now|first|next|ok(?:ay)?|good|great|perfect|excellent|so|but|wait|finally)[,!.]? )*(?:let me|let's|i['’]ll|i['’]m \w+ing|good catch|no worries|i will|i need to|i want to|i'm going|i should|now |you're (?:absolutely )?right|thank|if you (?:have|need)|feel free|please let|lass mich|ich werde|[让讓]我|我[来來先])/i;

/** A sentence of nothing but thanks, greetings and applause, or an offer of more help. */
export const PLEASANTRY =
  /^(?:(?:(?:hi|hello|hey)(?: there)?|good|great|perfect|excellent|awesome|nice|cool|understood|got it|no (?:worries|problem)|you're (?:absolutely |very )?(?:right|welcome)|(?:good|great) (?:catch|question|point|idea)|(?:many )?thanks?(?: you)?(?: (?:so|very) much| a lot| again)?(?: for (?:your|the) \w+)?|(?:good)?bye|hallo|super|prima|verstanden|danke(?: schön)?|vielen dank|你好|您好|太好了|明白了?|[谢謝]{2}你?|こんにちは|(?:どうも)?ありがとう(?:ございま(?:す|した))?|承知しました)(?:[,.!，。！、~ ]+|$)){1,4}$|^(?:if you (?:have|need) any|is there anything else|feel free to|(?:please )?let me know (?:if|how) you|i can help (?:you )?with that)\D*$/i;

/** A sentence that points back at the one before it. */
export const POINTS_BACK =
  /^(?:(?:This|That|These|Those|It|They|If so|If not|With that|Otherwise|Dies(?:e[rs]?)?|Damit|Sonst)\b|[这這它]|これ|それ)/;

/** What is said before there is a task, besides pleasantries. */
export const SMALL_TALK =
  /^(?:hi|hello|hey|hallo|good (?:morning|afternoon|evening)|guten (?:morgen|tag|abend))\b(?:,? \w+[,.!]|[,.!]?)|\b(?:how are you(?: doing)?(?: today)?|wie geht(?: es|'?s)(?: dir| ihnen)?|(?:i need|can you) (?:some )?help(?: me)?(?= please|[.?!]|$))|^(?:go on|continue|weiter|test(?:ing)?|ping|hm+|\/\w+)[.!?]?$|[你您]好|在[吗嗎]|[继繼][续續]$|こんにちは|お世話になっております/gi;

export const ASKING =
  /\b(?:please|can (?:you|we)|could (?:you|we)|let'?s|i (?:want|need)|bitte|kannst)\b|[请請帮幫]|ください/i;

export const YES_OR_NO = /^(?:(?:yes|yeah|yep|sure|no|nope|ja|nein)\b|是的|好的|可以|不[，用]|はい|いいえ)/i;

const QUESTION = /[?？]["')]?$|^(?:why|what|how|where) (?:is|are|do|does|did)\b/i;

export const isQuestion = (text: string): boolean => QUESTION.test(text);
