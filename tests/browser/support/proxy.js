import { createServer, request } from 'node:http';
import { connect } from 'node:net';
import { pipeline } from 'node:stream';
import { listenOnLoopback } from './loopback.js';

const SUB_PATH = '/club/';

/** Serves the page under a sub-path. Its address is known before the server starts, as `site.url` must be. */
export async function startProxy() {
  const proxy = { target: '' };
  const inner = ({ url }) => (url.startsWith(SUB_PATH) ? url.slice(SUB_PATH.length - 1) : null);
  const server = createServer((incoming, response) => {
    if (!inner(incoming)) return response.writeHead(404).end();
    const { method, headers } = incoming;
    const onward = request(proxy.target + inner(incoming), { method, headers }, (answer) => {
      pipeline(answer, response.writeHead(answer.statusCode, answer.headers), () => {});
    });
    incoming.pipe(onward.on('error', () => response.destroy()));
  });
  // Node closes an idle connection after 5 s, which could cross a request.
  server.keepAliveTimeout = 0;
  server.on('upgrade', (incoming, socket) => {
    const { hostname, port } = new URL(proxy.target);
    const onward = connect(Number(port), hostname);
    const headers = Object.entries(incoming.headers).map(([name, value]) => `${name}: ${value}\r\n`);
    onward.write(`GET ${inner(incoming)} HTTP/1.1\r\n${headers.join('')}\r\n`);
    pipeline(socket, onward, socket, () => {});
  });
  const { origin, close } = await listenOnLoopback(server);
  return Object.assign(proxy, { url: origin + SUB_PATH, close });
}
