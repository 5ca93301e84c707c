/** The headers by which browsers and crawlers introduce themselves, on a forum's plain-HTTP side. */
import { Random } from './random.js';

export type Agent = Readonly<Record<string, string>>;

const CHROMIUM_ACCEPT =
  'text/html,application/xhtml+xml,application/xml;q=0.9,image/avif,image/webp,image/apng,*/*;q=0.8,application/signed-exchange;v=b3;q=0.7';
const PLAIN_ACCEPT = 'text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8';
export const WINDOWS = 'Windows NT 10.0; Win64; x64';
const MAC = 'Macintosh; Intel Mac OS X 10_15_7';

export const CRAWLER = 'Mozilla/5.0 (compatible; ExampleBot/2.1; +https://search.example/bot)';

export function chrome(system: string, version: number): Agent {
  const product = `Chrome/${version}.0.0.0 ${system.includes('Android') ? 'Mobile ' : ''}Safari/537.36`;
  return {
    'User-Agent': `Mozilla/5.0 (${system}) AppleWebKit/537.36 (KHTML, like Gecko) ${product}`,
    Accept: CHROMIUM_ACCEPT,
  };
}

function safari(system: string, version: number): Agent {
  const product = `Version/${version}.0 ${system.includes('iPhone') ? 'Mobile/15E148 Safari/604.1' : 'Safari/605.1.15'}`;
  return {
    'User-Agent': `Mozilla/5.0 (${system}) AppleWebKit/605.1.15 (KHTML, like Gecko) ${product}`,
    Accept: PLAIN_ACCEPT,
  };
}

function firefox(system: string, version: number): Agent {
  return {
    'User-Agent': `Mozilla/5.0 (${system}; rv:${version}.0) Gecko/20100101 Firefox/${version}.0`,
    Accept: PLAIN_ACCEPT,
  };
}

/** Each with its share and its latest version. The shares are made up, with phones ahead as on most sites. */
const BROWSERS = [
  { share: 34, latest: 143, make: (version: number) => chrome('Linux; Android 10; K', version) },
  { share: 26, latest: 143, make: (version: number) => chrome(WINDOWS, version) },
  { share: 22, latest: 18, make: (version: number) => safari('iPhone; CPU iPhone OS 18_6 like Mac OS X', version) },
  { share: 6, latest: 143, make: (version: number) => chrome(MAC, version) },
  { share: 5, latest: 18, make: (version: number) => safari(MAC, version) },
  { share: 7, latest: 146, make: (version: number) => firefox('X11; Linux x86_64', version) },
];
const LANGUAGES = ['en-GB,en;q=0.9', 'de-DE,de;q=0.9,en;q=0.8', 'zh-CN,zh;q=0.9', 'fr-FR,fr;q=0.9'];

/** Some person's browser. Four in five are up to date, and as many ask for American English. */
export function anyBrowser(random: Random): Agent {
  const { latest, make } = random.weighted(BROWSERS, ({ share }) => share);
  const browser = make(random.chance(0.8) ? latest : latest - random.int(1, 3));
  return { ...browser, 'Accept-Language': random.chance(0.8) ? 'en-US,en;q=0.9' : random.pick(LANGUAGES) };
}

/** The same for the same address. */
export function browserAt(address: string): Agent {
  return anyBrowser(new Random(Buffer.from(address).reduce((seed, byte) => Math.imul(seed, 257) + byte, 1)));
}

/** A program that gives this name, and otherwise sends what an HTTP library does. */
export const script = (name: string): Agent => ({ 'User-Agent': name, Accept: '*/*' });
