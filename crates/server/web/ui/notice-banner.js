// What the player has been told by name. The server dismisses notices by time, so all share a banner and its button.
/** @import { Notice } from '../net/player-notices.js' */
import { presetName, ratingChange } from '../game/words.js';
import { t } from '../i18n/messages.js';
import { dismissNotices, noticesChanged, unseenNotices } from '../net/player-notices.js';
import { button } from './controls.js';
import { fill, h } from './dom.js';
import { settle } from './settle.js';

/** @param {Notice} notice @returns {[news: string, detail: string]} */
function describe(notice) {
  if (notice.type === 'warned') return [t('notice.warned'), notice.reason];
  if (notice.type === 'renamed') return [t('notice.renamed', { name: notice.name }), notice.reason ?? ''];
  const { ruleset, points, rating } = notice;
  const change = ratingChange({ before: rating - points, after: rating });
  return [t('refund.news'), t('refund.line', { ruleset: presetName(ruleset), rating, change })];
}

/** @param {AbortSignal} signal */
export function noticeBanner(signal) {
  const banner = h('div', { class: 'banner news', role: 'status' });
  const dismiss = button(t('banner.dismiss'), dismissNotices, { class: 'button quiet' });
  let shown = '';
  function update() {
    const notices = unseenNotices().map(describe);
    if (String(notices) === shown) return;
    shown = String(notices);
    const lines = notices.flatMap(([news, detail], index) => [
      news !== notices[index - 1]?.[0] && h('p', {}, news),
      detail && h('p', { dir: 'auto' }, h('b', {}, detail)),
    ]);
    fill(banner, lines.length > 0 && [h('div', {}, lines), dismiss]);
    settle();
  }
  noticesChanged.listen(update, signal);
  update();
  return banner;
}
