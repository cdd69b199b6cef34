// A profile's graph of accuracy.
/** @import { AccuracyHistory } from './types.js' */
import { areaUnder, lineGraph, lineThrough, spotsOf } from '../art/graph.js';
import { shortDate, t } from '../i18n/messages.js';
import { get } from '../net/api.js';
import { loadAssets } from '../ui/assets.js';
import { actions, link } from '../ui/controls.js';
import { fill, h } from '../ui/dom.js';
import { settle } from '../ui/settle.js';
import { briefly } from './waiting.js';

const STEP = 20;

/** It stays empty when there is nothing to show or it can't be had: the profile is whole without it. @param {string} path the player's */
export async function accuracyHistory(path) {
  const element = h('div', { class: 'accuracy-history stack', hidden: true });
  async function load() {
    /** @type {AccuracyHistory} */
    const { points } = await get(`${path}/accuracy`);
    if (points.length) await loadAssets('review');
    return points;
  }
  /** @param {AccuracyHistory['points']} points */
  function show(points) {
    if (!points.length) return;
    fill(element, describe(points));
    element.hidden = false;
    if (element.isConnected) settle();
  }
  await briefly(load().then(show, () => {}));
  return element;
}

/** @param {AccuracyHistory['points']} points at least one */
function describe(points) {
  const values = points.map(({ accuracy }) => accuracy);
  const [first, last] = [points[0], points[points.length - 1]];
  const low = Math.max(0, Math.floor((Math.min(...values) - 1) / STEP) * STEP);
  const spots = spotsOf(values, low, 100);
  const mean = values.reduce((sum, value) => sum + value) / values.length;
  return [
    h('h2', {}, t('review.accuracy')),
    h(
      'p',
      { class: 'muted' },
      t('review.accuracy.hint'),
      ' ',
      t('review.history.mean', { mean, count: points.length }),
    ),
    lineGraph(
      t('review.history.label', { first: first.accuracy, last: last.accuracy, peak: Math.max(...values) }),
      [100, (100 + low) / 2, low],
      [shortDate(first.time), shortDate(last.time)],
      areaUnder(spots),
      lineThrough('line', spots),
    ),
    actions(link(t('review.history.latest'), `/review/${last.match}`)),
  ];
}
