import { once } from 'node:events';

/** Starts a Node server on a free port. @returns its origin, and a function that closes it and all its connections */
export async function listenOnLoopback(server) {
  const sockets = new Set();
  server.on('connection', (socket) => sockets.add(socket.on('close', () => sockets.delete(socket))));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  function close() {
    server.close();
    for (const socket of sockets) socket.destroy();
  }
  return { origin: `http://127.0.0.1:${server.address().port}`, close };
}
