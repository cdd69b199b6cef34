// Plays scripted battles over the socket, for tests that begin where a battle ends.

/** A fleet with each ship at the left end of every other row. */
export const inRows = (fleet) => ({ ships: fleet.map((len, row) => ({ at: `A${2 * row + 1}`, len, dir: 'across' })) });

/** The squares of such a fleet. */
export const squaresInRows = (fleet) =>
  fleet.flatMap((len, row) => [...'ABCDEF'.slice(0, len)].map((column) => `${column}${2 * row + 1}`));

/** One `fire`, from squares and whole shots. */
export const fire = (...shots) => ({ type: 'fire', shots: shots.map((at) => (typeof at === 'string' ? { at } : at)) });

/**
 * Each side is `{ token, enter, layout?, moves }`. `enter` is the command that brings it to the battle, and is given the
 * code of a room that the other has opened. A side makes its moves as its turns come, and the script stops when the battle
 * ends or nobody who may move has a move left. In pass-and-play both have one token, and only the first enters.
 * Node 20 has no WebSocket, so it runs in a visitor's page.
 * @returns the match's id
 */
export function playOut({ page }, sides) {
  return page.evaluate(async (sides) => {
    async function connect(token) {
      const socket = new WebSocket(new URL('api/v1/ws', location.href).href.replace(/^http/, 'ws'));
      const heard = [];
      socket.onmessage = ({ data }) => {
        const message = JSON.parse(data);
        heard.push(message, ...(message.events ?? []).map((event) => ({ match: message.match, event })));
      };
      async function hear(isWanted) {
        while (!heard.some(isWanted))
          await new Promise((resolve) => socket.addEventListener('message', resolve, { once: true }));
        return heard.find(isWanted);
      }
      async function send(command) {
        const id = crypto.randomUUID();
        socket.send(JSON.stringify({ ...command, id }));
        const reply = await hear((message) => message.id === id);
        if (reply.type !== 'ok') throw new Error(`${JSON.stringify(command)}: ${reply.message}`);
        return reply;
      }
      await new Promise((resolve) => (socket.onopen = resolve));
      socket.send(JSON.stringify({ type: 'hello', token }));
      const { player } = await hear(({ type }) => type === 'welcome');
      return { socket, player, hear, send };
    }

    const links = await Promise.all(sides.map(({ token }) => connect(token)));
    const { code } = await links[0].send(sides[0].enter);
    if (sides[1].enter) await links[1].send({ ...sides[1].enter, code });
    const event = (seq) => links[0].hear((message) => message.event?.seq === seq);
    const { match, event: created } = await event(1);
    const seats = created.players[0].id === links[0].player.id ? [0, 1] : [1, 0];
    let latest;
    async function act(side, command) {
      const { seq } = await links[side].send({ ...command, match, seat: seats[side] });
      latest = (await event(seq)).event;
    }
    for (const [side, { layout }] of sides.entries()) await act(side, { type: 'ready', layout });
    while (latest.next) {
      const side = sides.findIndex(({ moves }, index) => moves.length && latest.next.seats[seats[index]].shots);
      if (side < 0) break;
      await act(side, { ...sides[side].moves.shift(), step: latest.next.seats[seats[side]].step });
    }
    for (const { socket } of links) socket.close();
    return match;
  }, sides);
}
