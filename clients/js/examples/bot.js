// Plays ranked matches, against the house if no other bot is waiting.
//   DEEPSIX_PASSWORD='a long password' node bot.js http://127.0.0.1:8080 my_bot classic 3
import { Api, Bot } from 'deepsix-client';

/** Fires next to its hits, and otherwise at random. @type {import('deepsix-client').Strategy} */
function chooseMove({ enemy, shots }) {
  const nearHits = enemy.hits.flatMap((hit) => enemy.neighbours(hit));
  const ranked = enemy.open.map((at) => ({ at, worth: Number(nearHits.includes(at)) + Math.random() }));
  ranked.sort((a, b) => b.worth - a.worth);
  return ranked.slice(0, shots).map(({ at }) => at);
}

const [server, name, ruleset, matches = 1] = process.argv.slice(2);
const { DEEPSIX_KEY: key, DEEPSIX_PASSWORD: password = '' } = process.env;
if (!ruleset || !(key || password)) {
  console.error('Usage: node bot.js SERVER NAME RULESET [MATCHES], with DEEPSIX_PASSWORD or DEEPSIX_KEY set');
  process.exit(2);
}

const api = new Api(server, { token: key });
if (!key) await api.signInOrRegister(name, password, { bot: true });
await new Bot(api, chooseMove).play({
  queue: { ruleset, house: true },
  matches: Number(matches),
  onResult: ({ result, opponent, rating }) =>
    console.log(`${result} against ${opponent.name}; rating ${rating?.after ?? 'unchanged'}`),
});
