// What the operator tells everybody.
import { t } from '../i18n/messages.js';
import { site, siteChanged } from '../net/site.js';
import { device, onSavedByAnotherTab } from '../net/storage.js';
import { button } from './controls.js';
import { fill, h, setText } from './dom.js';
import { settle } from './settle.js';

/** @param {AbortSignal} signal */
export function announcementBanner(signal) {
  const banner = h('div', { class: 'banner news announcement', role: 'status' });
  /** @type {number | undefined} */
  let shown;
  function hide() {
    device.save('announcementSeen', shown);
    update();
  }
  const dismiss = button(t('banner.dismiss'), hide, { class: 'button quiet', 'aria-label': t('site.dismiss') });
  function update() {
    const due = site.announcement?.time === device.load('announcementSeen', 0) ? undefined : site.announcement;
    if (due?.time === shown) return;
    shown = due?.time;
    fill(banner, due && [h('p', { dir: 'auto' }, due.text), dismiss]);
    settle();
  }
  siteChanged.listen(update, signal);
  onSavedByAnotherTab('announcementSeen', update, signal);
  update();
  return banner;
}

/** @param {AbortSignal} signal */
export function pauseBanner(signal) {
  const banner = h('p', { class: 'banner news', role: 'status' });
  function update() {
    if (site.paused === banner.hasChildNodes()) return;
    setText(banner, site.paused ? t('site.paused') : '');
    settle();
  }
  siteChanged.listen(update, signal);
  update();
  return banner;
}
