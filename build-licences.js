import { readdirSync, readFileSync } from 'node:fs';

/** A bundle redistributes the packages among its inputs, so their licences go with it. */
export function licencesOf(inputs) {
  const folders = new Set(inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []));
  const texts = [...folders].map((folder) => {
    const { name, license } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
    const file = readdirSync(folder).find((one) => /^licen[cs]e/i.test(one));
    return `${name}\n\n${file ? readFileSync(`${folder}/${file}`, 'utf8') : license}`;
  });
  return texts.join('\n\n');
}
