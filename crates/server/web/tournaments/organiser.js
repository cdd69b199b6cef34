// What an organiser or a moderator can do to a tournament. Each asks first.
/** @import { Player } from '../types.js' */
/** @import { Scene } from './scene.js' */
import { playerName, tournamentRoute } from '../game/words.js';
import { t } from '../i18n/messages.js';
import { request } from '../net/api.js';
import { ownRole } from '../net/role.js';
import { actions, button, link } from '../ui/controls.js';
import { ask } from '../ui/dialog.js';
import { h } from '../ui/dom.js';
import { card, hasEnded } from './parts.js';

/**
 * @param {Scene} scene @param {'start' | 'cancel' | 'remove'} deed @param {'POST' | 'DELETE'} method
 * @param {string} path under the tournament's @param {Record<string, string>} [params] of the question
 */
const confirmed = (scene, deed, method, path, params) => async () => {
  const effect = h('p', {}, t(`organiser.${deed}.effect`));
  if (!(await ask(t(`organiser.${deed}.question`, params), effect, t(`organiser.${deed}`)))) return;
  await scene.act(() => request(method, `/tournaments/${scene.view.tournament.id}${path}`))();
};

/** @param {Scene} scene @param {Player} player */
export function removeButton(scene, player) {
  const name = playerName(player);
  const remove = confirmed(scene, 'remove', 'DELETE', `/players/${player.id}`, { name });
  return button(t('organiser.remove'), remove, { 'aria-label': `${t('organiser.remove')}: ${name}` });
}

/** @param {Scene} scene */
export function organiserCard(scene) {
  const { tournament } = scene.view;
  const isLive = !hasEnded(tournament);
  if (!scene.mayRun || (!isLive && !ownRole())) return null;
  const toggleRemoving = () => {
    scene.isRemoving = !scene.isRemoving;
    scene.changed.emit();
  };
  return card(
    'organiser',
    t('organiser.title'),
    actions(
      tournament.state === 'open' && button(t('organiser.start'), confirmed(scene, 'start', 'POST', '/start')),
      isLive &&
        tournament.players > 0 &&
        button(t('organiser.removing'), toggleRemoving, { 'aria-pressed': String(scene.isRemoving) }),
      ownRole() && link(t('organiser.edit'), `${tournamentRoute(tournament.id)}/edit`, 'button'),
      isLive && button(t('organiser.cancel'), confirmed(scene, 'cancel', 'DELETE', '')),
    ),
    isLive && scene.isRemoving && h('p', { class: 'muted' }, t('organiser.removing.hint')),
  );
}
