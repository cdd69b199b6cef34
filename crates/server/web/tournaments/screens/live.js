// A tournament's own screen, from its announcement to its podium.
/** @import { Screen } from '../../ui/router.js' */
import { tournamentName, tournamentRoute } from '../../game/words.js';
import { currentPlayer } from '../../net/session.js';
import { h } from '../../ui/dom.js';
import { morph } from '../../ui/morph.js';
import { redirect, setTitle } from '../../ui/router.js';
import { steadily } from '../../ui/steady-list.js';
import { battlesCard, rulesCard, shareCard } from '../about.js';
import { bracket, scrollToPlay } from '../bracket.js';
import { runCountdowns } from '../countdown.js';
import { heading } from '../heading.js';
import { organiserCard } from '../organiser.js';
import { podium } from '../podium.js';
import { Scene, readPage } from '../scene.js';
import { standings } from '../standings.js';

/** @type {Screen} */
export async function liveScreen([id = ''], signal) {
  await currentPlayer();
  const view = await readPage(id);
  signal.throwIfAborted();
  const element = h('div', { class: 'tournament stack', 'data-own-title': true });
  if (view.tournament.id !== id) {
    // Looks at a code are rationed, and looks at an id are not.
    redirect(tournamentRoute(view.tournament.id));
    return element;
  }
  const scene = new Scene(view, signal);
  // It is called when a drawing first has a size, which is only once the screen is shown.
  const arrivals = new ResizeObserver((changes) => {
    for (const { target, contentRect } of changes) {
      if (!contentRect.width) continue;
      scrollToPlay(target);
      arrivals.unobserve(target);
    }
  });
  signal.addEventListener('abort', () => arrivals.disconnect());
  let title = '';

  function draw() {
    const { tournament } = scene.view;
    const before = element.querySelector('.bracket');
    const [organiser, table, share] = [organiserCard(scene), standings(scene), shareCard(tournament)];
    // Before the start, what matters is to get people in.
    const [main, side] =
      tournament.state === 'open'
        ? [[share, organiser], [table]]
        : [
            [organiser, table],
            [battlesCard(scene.view), share],
          ];
    const columns = [main, [...side, rulesCard(tournament)]].map((cards) => h('div', { class: 'stack' }, cards));
    morph(element, heading(scene), podium(scene), bracket(scene), h('div', { class: 'columns' }, columns));
    const drawing = element.querySelector('.bracket');
    if (drawing && drawing !== before) arrivals.observe(drawing);
    if (title !== tournamentName(tournament)) setTitle((title = tournamentName(tournament)));
  }
  scene.changed.listen(() => steadily(draw), signal);
  draw();
  runCountdowns(element, signal);
  return element;
}
