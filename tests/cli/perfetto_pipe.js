// node perfetto_pipe.js FOLDER: gives standard input to Perfetto's trace processor as its stream of
// requests, and prints the stream of replies. FOLDER has the two files of the UI's worker.
'use strict';
const {readFileSync} = require('node:fs');
const {join} = require('node:path');
const {runInThisContext} = require('node:vm');

const read = name => readFileSync(join(process.argv[2], name));

// It loads its WebAssembly as a web worker does, and logs where the replies go.
console.log = console.error;
Object.assign(globalThis, {self: globalThis, location: {href: ''}, importScripts() {}});
globalThis.crypto ??= require('node:crypto').webcrypto;
globalThis.XMLHttpRequest = class {
  open(_method, url) { this.url = url; }
  send() { this.response = read(this.url); }
};
runInThisContext(read('engine_bundle.js').toString());

// The worker does not say when it is ready, but it is once nothing is left to wait for.
process.once('beforeExit', () => {
  const port = {postMessage: reply => process.stdout.write(reply)};
  globalThis.onmessage({data: port});
  port.onmessage({data: readFileSync(0)});
});
