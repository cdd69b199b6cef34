/** Stands between a page and the server's socket, to fail as networks do. It sees the sockets of later loads. */
export class Wire {
  /** What the page has sent, whether or not it got through. */
  sent = [];
  received = [];
  #links = [];
  #refusing = false;
  #shedding = 0;
  #held = null;

  static async tap(page) {
    const wire = new Wire();
    await page.routeWebSocket(/\/ws$/, (socket) => wire.#accept(socket));
    await page.reload();
    return wire;
  }

  #accept(page) {
    if (this.#refusing) return page.close();
    const link = { page, server: page.connectToServer(), up: true, down: true };
    this.#links.push(link);
    page.onMessage((text) => {
      const command = JSON.parse(text);
      this.sent.push(command);
      if (command.type === 'watch' && this.#shedding > 0) {
        this.#shedding--;
        this.push({ type: 'error', id: command.id, code: 'rate_limited', reason: 'workers_busy', retry_after_ms: 1 });
      } else if (command.type === this.#held?.type) this.#held.released.then(() => link.server.send(text));
      else if (link.up) link.server.send(text);
    });
    link.server.onMessage((text) => {
      if (!link.down) return;
      this.received.push(JSON.parse(text));
      page.send(text);
    });
  }

  /** The present link carries nothing more, and says nothing of it. A new one works. */
  silence() {
    Object.assign(this.#links.at(-1), { up: false, down: false });
  }

  /** The server hears the present link, but the page doesn't. */
  loseReplies() {
    this.#links.at(-1).down = false;
  }

  /** Closes the link at both ends. */
  async drop() {
    const { page, server } = this.#links.at(-1);
    await server.close();
    await page.close();
  }

  /** No new link opens until `mend`. */
  refuse() {
    this.#refusing = true;
  }

  async sever() {
    this.refuse();
    await this.drop();
  }

  mend() {
    this.#refusing = false;
  }

  /** Refuses that many `watch` commands, as a busy server would. */
  shedWatches(count) {
    this.#shedding = count;
  }

  /** Delays the commands of one type. @returns the function that lets them through */
  hold(type) {
    let release;
    this.#held = { type, released: new Promise((resolve) => (release = resolve)) };
    return release;
  }

  /** Sends the page a message as if from the server. */
  push(message) {
    this.#links.at(-1).page.send(JSON.stringify(message));
  }

  commands(type) {
    return this.sent.filter((command) => command.type === type);
  }
}
