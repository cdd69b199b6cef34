/** @import { Tournament } from '../types.js' */
/** @import { Row } from '../ui/steady-list.js' */
import { tournamentName, tournamentRoute } from '../game/words.js';
import { dateAndTime, inTime, t } from '../i18n/messages.js';
import { entries } from '../net/entries.js';
import { serverNow } from '../net/socket.js';
import { link } from '../ui/controls.js';

/** @param {Tournament} tournament */
function timing({ state, starts, ends, ended }) {
  const now = serverNow();
  if (state === 'open') return t('listing.open', { when: inTime(starts - now), time: dateAndTime(starts) });
  if (state !== 'running') return t(`listing.${state}`, { time: dateAndTime(ended ?? starts) });
  return ends && ends > now ? t('listing.ends', { when: inTime(ends - now) }) : t('listing.running');
}

/** @param {Tournament} tournament @returns {Row} */
export function tournamentRow(tournament) {
  const { id, format, state, rated, bots, players } = tournament;
  const isEntered = ['active', 'paused'].includes(entries.get(id)?.status ?? '') && !tournament.ended;
  const facts = [
    timing(tournament),
    t(`format.${format}`),
    rated && t('listing.rated'),
    bots && t('leaderboards.bots'),
    t('listing.players', { count: players }),
    isEntered && t('listing.entered'),
  ];
  return {
    key: id,
    title: tournamentName(tournament),
    detail: facts.filter(Boolean).join(' · '),
    isMarked: state === 'running',
    controls: () => [link(t('own.open'), tournamentRoute(id), 'button')],
  };
}
