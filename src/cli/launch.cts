// Runs a bundle with the code cache that the build made for it. V8 ignores a cache that another version of it made.
import fs = require('node:fs');
import path = require('node:path');
import url = require('node:url');
import vm = require('node:vm');

function launch(name: string): void {
  const filename = path.join(__dirname, '../bin', `${name}.bundle.js`);
  const script = new vm.Script(fs.readFileSync(filename, 'latin1'), {
    filename,
    cachedData: fs.readFileSync(`${filename}.cache`),
  });
  const bundle = script.runInThisContext() as (load: NodeJS.Require, moduleUrl: string) => void;
  bundle(require, url.pathToFileURL(filename).href);
}

export = launch;
