// The names that programmers give to the parts of a forum, whatever its language. Each is only ever a hint.

export const BODY = /body|content|message|msg|text|post|comment|entry|cooked|reply|answer/;
/** Names that leave little doubt. */
export const SURE_BODY = /(?:post|message|msg|entry|answer|reply)[-_]?(?:body|content|text)(?![a-z])/;
export const SIGNATURE = /(?<!(?:has|with|no|show|without)[-_]?)(?:signature|(?<![a-z])sig(?![a-z]{2}))/;
/** What stands around a post's text. */
export const FURNITURE =
  /author|user(?!.?content)|member|poster|profile|avatar|date|time|meta|head|foot|title|subject|tool|button|btn|action|control|menu|like|vote|react|share|thank|rating|report|edit|stats|info|badge|rank|pagina|tags/;

export const AUTHOR = /author|user|poster|member|nick|creator|profile|pseudo|account/;
export const NAME = /name|nick|pseudo|login/;
export const NOT_A_NAME =
  /title|rank|level|status|locat|(?<!ac)count|date|time|badge|avatar|group|role|join|regist|action|posts|points|karma|reput|quote|edit|like|thank|react|mention|follow|button|btn|online|flag|initial|replied|parent/;
export const PROFILE_LINK =
  /member|user|profil|people|person|author|mitglied|membre|\/u\/|\/@|\/~|[?&;-]uid[=-]|[?&;]u=/i;

export const POST_ID = /post|msg|message|comment|reply|answer|entry|pid|(?<![a-z])[pmc](?![a-z])/i;
export const OTHER_ID =
  /user|member|author|avatar|profil|uid|(?<![a-z])u(?![a-z])|time|date|count|index|posit|number|floor|attach|page|start|parent|quoted|prev|next|forum|board|categ/i;

export const THREAD = /thread|topic|discussion|question|thema|sujet|(?<![a-z])(?:t|tid|d|th)(?![a-z])/i;
export const FORUM = /for[uo]m|foro|communit|board|bbs|discuss|thread|topic|question|answers/i;

const DAY =
  /\d{4} ?[-/.年] ?\d\d? ?[-/.月] ?\d|\d\d?[-/.]\d\d?[-/.]\d\d|\d\d?[:h][0-5]\d(?!\d)|\p{L}{3}\.?,? ['’]?(?:19|20)\d\d(?!\d)/u;
const NAMED_DAY =
  /\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.? \d\d?(?!\d)|\d\d?(?:st|nd|rd|th|\.)? (?:jan|feb|mar|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])/i;
const AGO =
  /\b(?:ago|yesterday|today|geleden|gestern|heute)\b|\b(?:vor|hace|il y a|há) \S+ \p{L}|\d.{1,4}前|昨天|назад|\d \S+ (?:fa|temu)\b/iu;

/** Whether a short text gives a day, a time of day or an age. */
export const looksLikeDate = (text: string): boolean => DAY.test(text) || NAMED_DAY.test(text) || AGO.test(text);

export const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun|son|die|mit|don|fre|sam)(?:\w{0,4}(?:day|tag|woch))?\.?$/i;
