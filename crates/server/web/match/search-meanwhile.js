/** @import { SeatedTable, View } from './table.js' */
import { rulesetNames } from '../game/words.js';
import { t } from '../i18n/messages.js';
import { liveMatch, session } from '../net/session.js';
import { button } from '../ui/controls.js';
import { ask } from '../ui/dialog.js';
import { h } from '../ui/dom.js';
import { searchMeanwhile } from '../ui/meanwhile.js';
import { preferredTerms } from '../ui/search.js';
import { isComputer } from './table.js';

/** Starts a search from an untimed battle with the computer, which goes on. @param {SeatedTable} table @returns {View} */
export function searchButton({ battle, seat }) {
  async function search() {
    const [casual, ranked] = [t('search.start'), t('home.ranked')];
    const answers = session.player?.guest ? [casual] : [casual, ranked];
    const { rulesets } = preferredTerms(false);
    const body = [h('p', { class: 'eyebrow' }, rulesetNames(rulesets)), h('p', {}, t('meanwhile.effect'))];
    const answer = await ask(t('meanwhile.question'), body, ...answers);
    if (answer) await searchMeanwhile(battle.id, preferredTerms(answer === ranked));
  }
  const element = button(t('meanwhile.search'), search, { class: 'button quiet' });
  const isFree = () => !session.activity || liveMatch() === battle.id;
  const isDue = () => isComputer(battle, 1 - seat) && !battle.rules.timer && !battle.ended && isFree();
  return { element, update: () => (element.hidden = !isDue()) };
}
