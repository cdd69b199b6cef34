// Compiled against the installed package, and never run. Each expected error shows that a type is not `any`.
import { Api, Bot, RefusedError, Session, type Cell, type Strategy, type View } from 'deepsix-client';
import type { Layout, Replay } from 'deepsix-client/protocol';

const api = new Api('http://127.0.0.1:8080', { token: 'key' });
const strategy: Strategy = async ({ enemy, fuel }) => (fuel > 2 ? { at: 'B2', weapon: 'bomber' } : enemy.open[0]);
const layout = async ({ rules }: View): Promise<Layout> => (await api.drawLayout({ grid: rules.grid })).layout;
const { won } = await new Bot(api, strategy, { layout }).play({ queue: { ruleset: 'classic', house: true } });
won satisfies number;
// @ts-expect-error a move is no number
new Bot(api, () => 7);

for await (const replay of api.replays('ada', { mode: 'ranked' })) replay satisfies Replay;
// @ts-expect-error a profile has no such field
(await api.profile('ada')).rank;

const session = await Session.open(api);
session.on('challenged', ({ challenge }) => session.challengeAccept(challenge.id));
// @ts-expect-error that push has no challenge
session.on('presence', ({ challenge }) => challenge);
// @ts-expect-error there is no such level
await session.botStart({ level: 'brutal' });

try {
  (await session.nextMatch()).enemy.cell('A1') satisfies Cell;
} catch (error) {
  // @ts-expect-error there is no such code
  if (error instanceof RefusedError && error.code === 'teapot') throw error;
}
