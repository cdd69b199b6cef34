// The cards beside the standings: the invitation, the latest battles, and the rules.
/** @import { Tournament, TournamentView } from '../types.js' */
import { tournamentName, tournamentRoute } from '../game/words.js';
import { t } from '../i18n/messages.js';
import { request } from '../net/api.js';
import { ensurePlayer, session } from '../net/session.js';
import { actions, button, copy, field, link, shareButton } from '../ui/controls.js';
import { ask } from '../ui/dialog.js';
import { h } from '../ui/dom.js';
import { playerLink, rulesSummary } from '../ui/lists.js';
import { toast } from '../ui/notices.js';
import { addressOf } from '../ui/router.js';
import { battleLink, card, describeBattle, hasEnded } from './parts.js';

const REPORT_REASONS = /** @type {const} */ (['offensive_name', 'spam']);

/** @param {Tournament} tournament */
export function shareCard(tournament) {
  const url = addressOf(tournamentRoute(tournament.id));
  const takesPlayers = tournament.state === 'open' || (tournament.format === 'arena' && !hasEnded(tournament));
  return card(
    'share',
    t(takesPlayers ? 'tournament.invite' : 'tournament.share'),
    takesPlayers && h('p', { class: 'muted' }, t('tournament.invite.hint')),
    h('p', { class: 'code' }, tournament.code),
    h('input', {
      readonly: true,
      value: url,
      'aria-label': t('tournament.link'),
      onfocus: (/** @type {{ target: HTMLInputElement }} */ { target }) => target.select(),
    }),
    actions(
      button(t('action.copy_link'), () => copy(url)),
      shareButton({ title: tournamentName(tournament), url }),
    ),
  );
}

/** @param {TournamentView} view */
export function battlesCard({ tournament, matches }) {
  if (!matches.length) return null;
  const rows = matches.map((match) => h('li', { 'data-key': match.id }, describeBattle(match), battleLink(match)));
  return card(
    'battles',
    t('tournament.battles'),
    h('ul', { class: 'rows' }, rows),
    link(t('tournament.battles.all'), `${tournamentRoute(tournament.id)}/battles`),
  );
}

/** @param {Tournament} tournament */
export function rulesCard(tournament) {
  const { format, organiser } = tournament;
  const mayReport = organiser?.name && organiser.id !== session.player?.id;
  return card(
    'rules',
    t('rules.label'),
    h('p', {}, t(`tournament.rules.${format}`)),
    rulesSummary(tournament),
    organiser && h('p', { class: 'alternative' }, h('span', {}, t('tournament.organiser')), playerLink(organiser)),
    mayReport &&
      actions(button(t('tournament.report'), () => report(tournament.id, organiser.id), { class: 'button quiet' })),
  );
}

/** @param {string} tournament @param {string} player its organiser */
async function report(tournament, player) {
  const options = REPORT_REASONS.map((value) => h('option', { value }, t(`report.reason.${value}`)));
  const reason = h('select', {}, options);
  if (!(await ask(t('tournament.report'), field(t('report.reason'), reason), t('report.action')))) return;
  await ensurePlayer();
  await request('POST', '/reports', { player, reason: reason.value, tournament });
  toast(t('report.done'));
}
