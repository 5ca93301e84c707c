import { CRAWLER, Forum } from './generator/forum.js';

/** A morning on a small forum, with each behaviour and each thing that must not be kept. */
export function sampleForum(): Forum {
  // Not gzipped, since zlib's bytes differ between machines.
  const forum = new Forum({ pace: 45_000 });
  forum.login('mira');
  const wheel = forum.start(
    'mira',
    'Where do you carry a spare wheel?',
    'My cargo bike has no room for a spare wheel.\nWhat do you do on long tours?',
    { board: 'Touring' },
  );
  forum.view(wheel, { client: '203.0.113.9', referrer: 'https://search.example/?q=spare+wheel' });
  const spokes = forum.reply('tobias', wheel, 'Carry [b]six spokes[/b] and leave the wheel at home.');
  forum.preview('yuki', wheel, 'A first try that was only previewed.');
  forum.quote('yuki', spokes, 'Tape them inside the seat post. 辐条可以藏在座管里。');
  forum.edit(spokes, 'Carry [b]four spokes[/b] and a spoke key, and leave the wheel at home.');
  const advert = forum.reply('dealz', wheel, 'Cheap wheels at [url=https://shop.example/]our shop[/url]!', {
    quick: true,
  });
  forum.refuse('dealz', wheel, 'A second advert that the forum refused.');
  forum.delete(advert);
  forum.message('mira', 'tobias', 'A private word of thanks.');
  const chain = forum.start('tobias', 'Wax or oil for a winter chain?', 'Salt ate my last chain in 900 km.', {
    board: 'Workshop',
  });
  forum.reply('mira', chain, 'Wax, with a rinse after each salty ride.', { quick: true });
  forum.list('Touring', { client: '203.0.113.24' });
  forum.view(wheel, { client: '203.0.113.24', referrer: 'http://forum.example/viewforum.php?f=2' });
  forum.images(1, 2000, { client: '203.0.113.24' });
  forum.view(chain, { client: '192.0.2.66', userAgent: CRAWLER });
  return forum;
}
