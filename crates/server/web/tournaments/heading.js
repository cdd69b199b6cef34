// The top of a tournament's screen: what and when it is, and the viewer's own part in it.
/** @import { EntryStatus, Tournament } from '../types.js' */
/** @import { Child } from '../ui/dom.js' */
/** @import { Scene } from './scene.js' */
import { tournamentName } from '../game/words.js';
import { dateAndTime, t } from '../i18n/messages.js';
import { joinTournament, leaveTournament } from '../net/entries.js';
import { liveCreated, liveMatch, session } from '../net/session.js';
import { serverNow } from '../net/socket.js';
import { actions, button, link, primary } from '../ui/controls.js';
import { ask } from '../ui/dialog.js';
import { h } from '../ui/dom.js';
import { toast } from '../ui/notices.js';
import { allowNotifications, canNotify, notifies } from '../ui/notifications.js';
import { prefer } from '../ui/preferences.js';
import { countdown } from './countdown.js';
import { accountLinks, hasEnded } from './parts.js';

/** @param {Scene} scene */
export function heading(scene) {
  const { tournament } = scene.view;
  const [words, controls] = ownPart(scene);
  return h(
    'section',
    { class: 'card headline', 'data-key': 'heading' },
    h(
      'div',
      { class: 'title' },
      h('p', { class: 'eyebrow' }, terms(tournament)),
      h('h1', {}, h('bdi', {}, tournamentName(tournament))),
    ),
    timing(tournament),
    h('div', { class: 'own-part' }, h('p', { role: 'status' }, words), actions(controls)),
  );
}

/** @param {Tournament} tournament */
function terms({ format, minutes, best_of: best, rated, bots, players }) {
  const facts = [
    t(`format.${format}`),
    minutes && t('tournament.minutes', { count: minutes }),
    best && best > 1 && t('tournament.best_of', { best }),
    rated && t('listing.rated'),
    bots && t('leaderboards.bots'),
    t('listing.players', { count: players }),
  ];
  return facts.filter(Boolean).join(' · ');
}

/** @param {Tournament} tournament */
function timing({ state, starts, ends, ended }) {
  /** @param {...Child} children */
  const line = (...children) => h('p', { class: 'timing' }, ...children);
  if (state === 'open')
    return line(h('span', {}, t('tournament.starts', { time: dateAndTime(starts) })), countdown(starts, 'clock'));
  if (state !== 'running') return line(t(`listing.${state}`, { time: dateAndTime(ended ?? starts) }));
  if (!ends) return line(t('listing.running'));
  if (ends <= serverNow()) return line(t('entry.closing'));
  return line(h('span', {}, t('tournament.ends', { time: dateAndTime(ends) })), countdown(ends, 'clock'));
}

/** @param {Scene} scene @returns {[string, Child]} */
function ownPart(scene) {
  const { view, status, act } = scene;
  const { tournament } = view;
  const { id, state, format } = tournament;
  if (liveCreated()?.tournament === id)
    return [t('banner.match'), link(t('account.back_to_battle'), `/match/${liveMatch()}`, 'button primary')];
  if (status === 'removed') return [t('tournament.you.removed'), null];
  if (hasEnded(tournament))
    return [state === 'finished' && view.you ? t('tournament.you.ranked', { rank: view.you.rank }) : '', null];
  const join = act(() => joinTournament(id));
  const leave = act(() => leaveTournament(id));
  if (status === 'paused') return [t('entry.paused'), primary(t('entry.return'), join)];
  if (status !== 'active') return invitation(tournament, status, join);
  const alerts = canNotify() && !notifies() && button(t('tournament.notify'), act(turnOnNotifications));
  if (state === 'open') return [t('tournament.you.entered'), [alerts, button(t('tournament.leave'), leave)]];
  if (format === 'arena') return [t('entry.running'), [alerts, button(t('entry.pause'), leave)]];
  const withdraw = async () => {
    const effect = h('p', {}, t('tournament.withdraw.effect'));
    if (await ask(t('tournament.withdraw.question'), effect, t('tournament.withdraw'))) await leave();
  };
  return [t('tournament.you.waiting'), [alerts, button(t('tournament.withdraw'), withdraw)]];
}

/** For one who is not in it. @param {Tournament} tournament @param {EntryStatus | null} status @param {() => unknown} join @returns {[string, Child]} */
function invitation({ state, format, ends, rated, bots }, status, join) {
  if (state === 'running' && format === 'knockout') return [status ? t('entry.out') : '', null];
  if (ends && state === 'running' && ends <= serverNow()) return ['', null];
  if (bots) return [t('fault.only_for_bots'), null];
  if (rated && session.player?.guest !== false) return [t('tournament.rated_needs_account'), accountLinks()];
  return [state === 'running' ? t('tournament.join.late') : '', primary(t('tournament.join'), join)];
}

async function turnOnNotifications() {
  const notify = await allowNotifications().catch(() => false);
  prefer({ notify });
  toast(t(notify ? 'tournament.notify.done' : 'settings.notify.refused'), notify ? 'news' : 'error');
}
