import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { connect } from 'node:net';

/** A proxy that serves the site under `prefix`, and nothing outside it. */
export async function underSubPath(server, prefix) {
  const { hostname: host, port } = new URL(server.url);
  const sockets = [];
  const proxy = createServer((incoming, outgoing) => {
    const { url, method, headers } = incoming;
    if (!url.startsWith(`${prefix}/`)) return outgoing.writeHead(404).end();
    const onward = request({ host, port, method, headers, path: url.slice(prefix.length) }, (answer) =>
      answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers)),
    );
    incoming.pipe(onward.on('error', () => outgoing.destroy()));
  });
  proxy.on('connection', (socket) => sockets.push(socket));
  proxy.on('upgrade', ({ url, headers }, socket) => {
    const onward = connect(port, host);
    const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
    onward.write(`GET ${url.slice(prefix.length)} HTTP/1.1\r\n${lines.join('')}\r\n`);
    socket.pipe(onward).pipe(socket);
    for (const end of [socket, onward]) end.on('error', () => end.destroy());
    sockets.push(onward);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  function close() {
    proxy.close();
    for (const socket of sockets) socket.destroy();
  }
  return { origin: `http://127.0.0.1:${proxy.address().port}`, close };
}
