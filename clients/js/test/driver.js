// Answers the cases of tests/conformance: a JSON request a line in, and an answer a line out.
import { createInterface } from 'node:readline';
import { Api, RefusedError, RewoundError, Session, View, canonical, commitmentOf, findFault } from '../src/node.js';

function describe(view) {
  const grids = view.grids.map((grid) => ({ rows: String(grid).split('\n'), afloat: grid.afloat }));
  return { seq: view.seq, grids, owed: view.owed, seals: view.seals };
}

async function playOut(session, match) {
  while (true) {
    try {
      const view = await session.nextMove(match);
      if (view.ended) return view;
      await (view.owed === 'layout' ? session.ready(view) : session.fire(view, view.enemy.open.slice(0, view.shots)));
    } catch (error) {
      if (!(error instanceof RewoundError)) throw error;
      if (error.gone) return null;
    }
  }
}

async function play({ server, token, quiet_ms: quietMs, answer_ms: answerMs }) {
  const session = await Session.open(new Api(server, { token }), { quietMs, answerMs, retryMs: 5 });
  const told = session.views.flatMap(({ events }) => events.map(({ seq }) => seq));
  session.on('events', ({ events }) => told.push(...events.map(({ seq }) => seq)));
  session.on('rewound', ({ gone }) => told.push(gone ? 'gone' : 'rewound'));
  try {
    if (!session.activity) await session.queueJoin({ ruleset: 'classic' });
    const view = await playOut(session, (await session.nextMatch()).id);
    return { told, view: view && describe(view), error: null };
  } catch (error) {
    if (!(error instanceof RefusedError)) throw error;
    return { told, view: null, error: error.code };
  } finally {
    session.close();
  }
}

const OPS = {
  layout({ rules, layout }) {
    const fault = findFault(layout, rules);
    return fault ? { error: fault.code } : { canonical: canonical(layout) };
  },
  seal: ({ match, seat, layout, salt }) => ({ commitment: commitmentOf(match, seat, layout, salt) }),
  fold: ({ match, viewer, events }) => ({ view: describe(new View(match, events, viewer)) }),
  play,
};

for await (const line of createInterface(process.stdin)) {
  const request = JSON.parse(line);
  console.log(JSON.stringify(await OPS[request.op](request)));
}
