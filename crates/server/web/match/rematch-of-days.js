// An offer of a rematch lasts two minutes, and the opponent in a battle of days is seldom there. A challenge lasts a week.
/** @import { Challenge } from '../types.js' */
/** @import { SeatedTable } from './table.js' */
import { cancelChallenge, challengeClosed, incomingChallenges, outgoingChallenges } from '../net/challenges.js';
import { noteRematch } from '../net/session.js';
import { acceptChallenge, sendChallenge } from '../ui/challenges.js';

/** The rematch of a battle of days, as a challenge with its rules and days. @param {SeatedTable} table */
export function rematchByChallenge({ battle, seat, signal }) {
  const { rules, days, players } = battle.created;
  const opponent = players[1 - seat];
  /** @param {Challenge} challenge */
  const isRematch = (challenge) =>
    [challenge.from.id, challenge.to.id].includes(opponent.id) &&
    challenge.days === days &&
    JSON.stringify(challenge.rules) === JSON.stringify(rules);
  const theirs = () => incomingChallenges().find(isRematch);
  const mine = () => outgoingChallenges().find(isRematch);
  challengeClosed.listen(
    ({ challenge, match }) => match && isRematch(challenge) && noteRematch(battle.id, match),
    signal,
  );
  return {
    /** @returns {'mine' | 'theirs' | 'none'} */
    state: () => (theirs() ? 'theirs' : mine() ? 'mine' : 'none'),
    offer() {
      const challenge = theirs();
      return challenge ? acceptChallenge(challenge) : sendChallenge(opponent, rules, days ?? undefined);
    },
    cancel() {
      const challenge = theirs() ?? mine();
      return challenge && cancelChallenge(challenge);
    },
  };
}
