// The front page's choice of what to search for.
import { RANKED, presetName, presetPitch } from '../game/words.js';
import { t } from '../i18n/messages.js';
import { storedToken } from '../net/api.js';
import { session } from '../net/session.js';
import { device } from '../net/storage.js';
import { toggle } from './controls.js';
import { h, setText } from './dom.js';
import { prefer, preferences, preferredRulesets } from './preferences.js';

export function rulesetChoice() {
  const explanation = h('p', { class: 'muted pitch' });
  const boxes = RANKED.map((value) => h('input', { type: 'checkbox', value }));
  function show() {
    const chosen = preferredRulesets();
    for (const box of boxes) box.checked = chosen.includes(box.value);
    setText(explanation, chosen.length > 1 ? t('home.several') : `${presetPitch(chosen[0])} ${t('home.tick_more')}`);
  }
  function onchange() {
    const rulesets = boxes.filter(({ checked }) => checked).map(({ value }) => value);
    // The last one stays ticked.
    if (rulesets.length) prefer({ rulesets });
    show();
  }
  show();
  const labels = boxes.map((box) => h('label', {}, box, presetName(box.value)));
  const legend = h('legend', {}, t('rules.label'));
  return [h('fieldset', { class: 'choice several', onchange }, legend, h('div', {}, labels)), explanation];
}

/** For accounts only. @param {AbortSignal} signal */
export function orCasualChoice(signal) {
  const element = toggle(t('home.or_casual'), t('home.or_casual.hint'), preferences.orCasual, (orCasual) =>
    prefer({ orCasual }),
  );
  function show() {
    // Until the welcome it goes by the last visit, so that the buttons don't jump.
    if (session.player) device.save('hasAccount', !session.player.guest);
    element.hidden = !storedToken() || !device.load('hasAccount', false);
  }
  session.changed.listen(show, signal);
  show();
  return element;
}
