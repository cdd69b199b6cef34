// An admin's switches for the whole site, beside the battles that a stop would interrupt.
/** @import { Action } from '../action.js' */
/** @import { SiteState } from '../types.js' */
import { dateAndTime, t } from '../../i18n/messages.js';
import { get } from '../../net/api.js';
import { pushed } from '../../net/socket.js';
import { actions } from '../../ui/controls.js';
import { fill, h } from '../../ui/dom.js';
import { steadily } from '../../ui/steady-list.js';
import { actionButton, noteField, textField } from '../action.js';
import { write } from '../api.js';
import { liveBattles } from '../live-battles.js';
import { card, quotation } from '../parts.js';
import { ownRank } from '../staff.js';

const SWITCHES = /** @type {const} */ ({
  withdraw: ['DELETE', '/announcement'],
  pause: ['PUT', '/pause'],
  resume: ['DELETE', '/pause'],
});

/** @param {string[]} _ @param {AbortSignal} signal */
export async function siteScreen(_, signal) {
  const [switches, live] = await Promise.all([followSite(signal), ownRank().then((rank) => liveBattles(rank, signal))]);
  return h('div', { class: 'columns' }, card(h('h1', {}, t('console.tab.site')), switches), live);
}

/** Another admin may change it, and the server may take a second to notice a change. @param {AbortSignal} signal */
async function followSite(signal) {
  const element = h('div', { class: 'stack' });
  /** @param {SiteState} site */
  const draw = (site) => fill(element, announcementPart(site), pausePart(site));
  pushed.listen((message) => message.type === 'site' && steadily(() => draw(message)), signal);
  /** @type {SiteState} */
  const site = await get('/site');
  // A push that came meanwhile is the newer.
  if (!element.hasChildNodes()) draw(site);
  return element;
}

/** @param {SiteState} site */
function announcementPart({ announcement }) {
  const state = announcement
    ? t('console.announcement.since', { when: dateAndTime(announcement.time) })
    : t('console.announcement.none');
  return [
    h('h2', {}, t('console.announcement')),
    h('p', {}, state),
    announcement && quotation(announcement.text),
    actions(
      actionButton(t(announcement ? 'console.announce.change' : 'console.announce'), () =>
        announcing(announcement?.text),
      ),
      announcement && switchButton('withdraw'),
    ),
  ];
}

/** @param {SiteState} site */
function pausePart({ paused }) {
  return [
    h('h2', {}, t('console.maintenance')),
    h('p', { class: paused && 'notice' }, t(paused ? 'console.maintenance.on' : 'console.maintenance.off')),
    h('p', { class: 'muted' }, t('console.maintenance.hint')),
    actions(switchButton(paused ? 'resume' : 'pause')),
  ];
}

/** @param {string} [present] @returns {Action} */
function announcing(present) {
  return {
    question: t('console.announce.question'),
    effect: t('console.announce.effect'),
    fields: [textField(t('console.announce.text'), '', { name: 'text', required: true }, present), noteField()],
    answer: t('console.announce'),
    async run(value) {
      await write('PUT', '/announcement', { text: value('text') ?? '', reason: value('reason') });
      return t('console.announce.done');
    },
  };
}

/** @param {keyof typeof SWITCHES} name */
function switchButton(name) {
  const [method, path] = SWITCHES[name];
  return actionButton(t(`console.${name}`), () => ({
    question: t(`console.${name}.question`),
    effect: t(`console.${name}.effect`),
    fields: [noteField()],
    answer: t(`console.${name}`),
    async run(value) {
      await write(method, path, { reason: value('reason') });
      return t(`console.${name}.done`);
    },
  }));
}
