import type { Random } from '../generator/random.js';

/** What a thread is about. Its posts draw on these words, so that threads on one matter resemble each other. */
export interface Matter {
  readonly board: string;
  readonly things: readonly string[];
  readonly troubles: readonly string[];
  readonly cures: readonly string[];
  readonly chinese: boolean;
}

const list = (text: string): string[] => text.split('|');

function matter(board: string, things: string, troubles: string, cures: string): Matter {
  const chinese = /\p{Script=Han}/u.test(board);
  return { board, things: list(things), troubles: list(troubles), cures: list(cures), chinese };
}

export const CYCLING = [
  matter(
    'Workshop',
    'bottom bracket|crankset|pedal spindle',
    'creaking|side play|a gritty feel',
    'fresh grease|new bearings|a torque wrench',
  ),
  matter(
    'Workshop',
    'chain|cassette|rear derailleur',
    'skipping|rust|slow shifts',
    'hot wax|a straight hanger|new cables',
  ),
  matter(
    'Workshop',
    'disc brake|rotor|caliper',
    'squealing|a spongy lever|rubbing',
    'a full bleed|sintered pads|isopropyl alcohol',
  ),
  matter(
    'Wheels and tyres',
    'tubeless tyre|valve|rim tape',
    'slow leaks|burping|dried sealant',
    'a compressor|wider tape|a plug kit',
  ),
  matter(
    'Wheels and tyres',
    'rear wheel|freehub|dynamo hub',
    'broken spokes|a wobble|drag',
    'even tension|brass nipples|a rebuild',
  ),
  matter(
    'Commuting',
    'headlight|rear light|battery pack',
    'flicker|glare|short runtime',
    'a dynamo|a lower mount|a shaped beam',
  ),
  matter(
    'Commuting',
    'mudguard|pannier|front rack',
    'rattling|heel strike|loose bolts',
    'leather washers|threadlock|longer stays',
  ),
  matter(
    'Commuting',
    'cargo bike|child seat|trailer',
    'shimmy|tipping|poor braking',
    'a steering damper|a double kickstand|bigger rotors',
  ),
  matter(
    'Fit and training',
    'saddle|seatpost|cleat',
    'numbness|knee pain|slipping',
    'a bike fit|carbon paste|more setback',
  ),
  matter(
    'Fit and training',
    'turbo trainer|power meter|heart rate strap',
    'dropouts|drift|noise',
    'calibration|a firmware update|a rubber mat',
  ),
  matter('骑友茶馆', '公路车|折叠车|变速器|链条', '异响|跳齿|生锈', '重新调试|定期保养|换新零件'),
];

export const TOURING = [
  matter(
    'Camp gear',
    'tent|tarp|groundsheet',
    'condensation|torn seams|flapping',
    'seam sealer|better pegs|more ventilation',
  ),
  matter(
    'Camp gear',
    'sleeping bag|quilt|air mattress',
    'cold spots|damp down|punctures',
    'a silk liner|a foam pad|a dry sack',
  ),
  matter(
    'Camp kitchen',
    'stove|gas canister|kettle',
    'sputtering|soot|slow boiling',
    'a windscreen|a clean jet|winter gas',
  ),
  matter(
    'Camp kitchen',
    'water filter|bottle|bladder',
    'clogging|mould|freezing',
    'backflushing|chlorine tablets|a prefilter',
  ),
  matter(
    'Routes',
    'coast route|ferry crossing|mountain pass',
    'headwinds|closures|heavy traffic',
    'an early start|the inland detour|the night train',
  ),
  matter(
    'Routes',
    'GPS unit|offline map|solar charger',
    'crashes|wrong turns|weak charging',
    'a paper map|shorter tracks|a power bank',
  ),
  matter(
    'Loaded bikes',
    'frame bag|handlebar roll|saddle pack',
    'sway|chafing|leaking zips',
    'extra straps|helicopter tape|lighter packing',
  ),
  matter('长途骑行', '帐篷|睡袋|驮包|炉头', '漏水|太重|结露', '防水袋|精简装备|提前检查'),
];

const ENGLISH = {
  titles: list(
    'Help: {trouble} with my {thing}|Is {cure} worth it for a {thing}?|{Thing} advice for {use}|{Trouble} after {span}: normal for a {thing}?|Which {thing} for {use}?|Solved my {thing} with {cure}|Long-term review: one {thing}, {distance}|Budget {thing} that survives {weather}|{Thing} and {trouble} in {weather}|What I learnt about {cure} in {span}|Second-hand {thing}: what to check?|{Cure} against {trouble}, tested over {distance}',
  ),
  openings: list(
    'I have had this {thing} for {span}, mostly for {use}.|My {thing} has done about {distance} now.|First post here, after {span} of reading along.|I am getting ready for {use} and the {thing} worries me.|Picked up a used {thing} {when}.',
  ),
  questions: list(
    'The trouble is {trouble}, and it gets worse in {weather}.|I noticed {trouble} {when} and cannot find the cause.|The shop suggests {cure}, for about {price}.|Has anyone had luck with {cure}?|Would you repair it or replace it?|I already tried {cure}, with no change.',
  ),
  answers: list(
    'Same here: {trouble} after {distance}.|Try {cure} first, it costs almost nothing.|{Cure} fixed mine {when}.|I would not spend {price} on that.|Mine has been fine for {span}, even in {weather}.|Check the {thing} before you blame anything else.|For {use} I would keep it simple.|In my experience {trouble} comes back unless you go for [b]{cure}[/b].|A photo of the {thing} would help.|Thanks, I will try {cure} and report back.|My partner swears by {cure}, but I am not convinced.|There is a good [url=https://wiki.example/guides]guide to the {thing}[/url] on the wiki.|I paid {price} and got {distance} out of it.|That matches what a mechanic told me {when}.',
  ),
};

const CHINESE = {
  titles: list(
    '{thing}{trouble}怎么办？|请教：新手怎么选{thing}|{thing}使用半年的感受|{cure}之后，{thing}好多了|冬天{thing}{trouble}正常吗|分享一下我的{thing}',
  ),
  openings: list('我的{thing}用了快两年。|上个月刚入手{thing}。|准备春天出发，先来请教大家。'),
  questions: list('最近总是{trouble}，找不到原因。|有人试过{cure}吗？|下雨以后{trouble}更明显了。'),
  answers: list(
    '我也遇到过{trouble}，{cure}就好了。|建议先看看{thing}。|谢谢分享，周末试试。|{cure}最省心，价格也不贵。|我的{thing}一直没问题。|同意楼上，安全第一。',
  ),
};

const FILLERS: Readonly<Record<string, readonly string[]>> = {
  use: list(
    'a daily commute|a first tour|winter riding|gravel weekends|a month in Norway|the school run|a 300 km audax',
  ),
  span: list('three weeks|six months|a year|two winters|five years'),
  distance: list('400 km|1,200 km|3,000 km|8,000 km|15,000 km'),
  weather: list('rain|frost|summer heat|road salt|mud|strong wind'),
  when: list('last week|on Sunday|this morning|in the autumn|yesterday'),
  price: list('€15|€40|€85|€120|€300'),
};

function fill(template: string, about: Matter, random: Random): string {
  const choices = { ...FILLERS, thing: about.things, trouble: about.troubles, cure: about.cures };
  const pools = new Map(Object.entries(choices));
  return template.replace(/\{(\w+)\}/g, (_, slot: string) => {
    const word = random.pick(pools.get(slot.toLowerCase())!);
    return slot === slot.toLowerCase() ? word : word[0]!.toUpperCase() + word.slice(1);
  });
}

export function compose(about: Matter, part: 'title' | 'opening' | 'reply', random: Random): string {
  const { titles, openings, questions, answers } = about.chinese ? CHINESE : ENGLISH;
  const pools = {
    title: [titles],
    opening: [openings, questions, questions],
    reply: [answers, answers, answers].slice(0, random.int(1, 3)),
  };
  const templates = new Set(pools[part].map((pool) => random.pick(pool)));
  return [...templates].map((template) => fill(template, about, random)).join(about.chinese ? '' : ' ');
}

const HANDLES = list('gravel|spoke|alpine|rusty|night|tandem|fen|cobble|tailwind|granny|steel|drizzle');
const CREATURES = list('fox|heron|otter|goat|moth|badger|wren|yak|newt|hare');

/** The earlier in the list, the more a member writes. */
export const MEMBERS = Array.from(
  { length: HANDLES.length * CREATURES.length },
  (_, i) => `${HANDLES[i % HANDLES.length]}_${CREATURES[(i + Math.floor(i / 60)) % CREATURES.length]}`,
);
export const CHINESE_MEMBERS = list('追风|老骆驼|山间小路|慢慢骑|一路向西|小北');
