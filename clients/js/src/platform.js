/** A browser's, unless node.js is the entry point. */
export const platform = {
  /** @param {string} url */
  openSocket: (url) => new WebSocket(url),
};
