// Making and answering a challenge, and telling the player what came of it.
/** @import { Challenge, Player, Rules } from '../types.js' */
import { playerName } from '../game/words.js';
import { t } from '../i18n/messages.js';
import { challengeArrived, challengeClosed, forgetChallenge, incomingChallenges } from '../net/challenges.js';
import { blameOn } from '../net/opponent-faults.js';
import { refusedWith } from '../net/refusal.js';
import { ensurePlayer, liveCreated, ownTicket, session } from '../net/session.js';
import { send } from '../net/socket.js';
import { toast } from './notices.js';
import { callAway, makeWay } from './play.js';
import { play } from './sound.js';

/** A live battle needs both players free, but a search can go on: accepting ends it. @param {number | null | undefined} days */
const makeWayFor = async (days) => Boolean(days || ownTicket()) || makeWay();

/** @param {Pick<Player, 'id'>} player @param {Rules} rules @param {number} [days] @returns {Promise<boolean>} whether it was sent */
export async function sendChallenge({ id }, rules, days) {
  await ensurePlayer();
  if (!(await makeWayFor(days))) return false;
  await send({ type: 'challenge', player: id, rules, days }).catch(blameOn(id));
  return true;
}

/** @param {Challenge} challenge */
export async function acceptChallenge({ id, from, days }) {
  if (!(await makeWayFor(days))) return;
  try {
    const { match } = await send({ type: 'challenge_accept', challenge: id }).catch(blameOn(from.id));
    // A battle of days can wait, and one with a running clock cannot.
    if (days && liveCreated()?.rules.timer) toast(t('challenge.begun', { name: playerName(from) }));
    else if (match) callAway(match);
  } catch (error) {
    if (!refusedWith(error, 'not_found')) throw error;
    forgetChallenge(id);
    // Otherwise the first copy worked, and only its reply was lost.
    if (!error.resent) throw error;
  }
}

export function tellOfChallenges() {
  // Only for the one that takes the banner, so that a crowd of them makes no din.
  challengeArrived.listen(({ id }) => incomingChallenges()[0]?.id === id && play('call'));
  challengeClosed.listen(({ challenge: { from, to }, outcome }) => {
    if (from.id === session.player?.id) {
      const told = outcome === 'accepted' || outcome === 'declined' || outcome === 'expired' ? outcome : 'closed';
      toast(t(`challenge.outcome.${told}`, { name: playerName(to) }));
    } else if (outcome === 'withdrawn' || outcome === 'expired') {
      toast(t('challenge.gone', { name: playerName(from) }));
    }
  });
}
