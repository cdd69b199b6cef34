// The entry point for Node, which has no WebSocket of its own before version 22.
import NodeWebSocket from 'ws';
import { platform } from './platform.js';

// A message a tick, as in a browser. And a dead link, which never answers a close, must not keep the process alive.
const OPTIONS = { allowSynchronousEvents: false, closeTimeout: 1_000 };

platform.openSocket = (url) => /** @type {WebSocket} */ (/** @type {unknown} */ (new NodeWebSocket(url, OPTIONS)));

export * from './index.js';
