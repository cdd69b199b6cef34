// Asks a bot's functions for what a match is owed, and sends it.
/** @import { LayoutChooser, Move, Strategy } from './bot.js' */
/** @import { Session } from './session.js' */
/** @import { View } from './view.js' */
import { BotError, RefusedError, RewoundError, isRefusal } from './errors.js';

/** @param {View} view */
const owedNow = (view) => JSON.stringify(view.owed);

/** @param {Session} session @param {View} view @param {Strategy} strategy @param {LayoutChooser | null} chooseLayout */
export async function takeTurn(session, view, strategy, chooseLayout) {
  const owed = owedNow(view);
  const needsLayout = view.owed === 'layout';
  const what = needsLayout ? 'layout' : 'move';
  /** @template Choice @param {() => Choice | Promise<Choice>} choose */
  const ask = async (choose) => {
    try {
      return await choose();
    } catch (error) {
      throw new BotError(`choosing a ${what} threw`, view, error);
    }
  };
  const layout = needsLayout && chooseLayout ? await ask(() => chooseLayout(view)) : undefined;
  const move = needsLayout ? null : await ask(() => strategy(view));
  // The clock may have taken the turn meanwhile.
  if (owedNow(view) !== owed) return;

  try {
    await (needsLayout ? session.ready(view, layout) : sendMove(session, view, move));
  } catch (error) {
    if (error instanceof RewoundError) return;
    if (isRefusal(error, 'stale_step', 'already_sealed', 'wrong_phase', 'not_your_turn')) {
      // The events that say why are on their way.
      await session.until(() => session.view(view.id) !== view || owedNow(view) !== owed);
    } else if (error instanceof RefusedError && !['unauthorized', 'not_found'].includes(error.code)) {
      throw new BotError(`the server refused the ${what} ${JSON.stringify(layout ?? move)}`, view, error);
    } else throw error;
  }
}

/** @param {Session} session @param {View} view @param {Move | null} move */
function sendMove(session, view, move) {
  if (move && typeof move === 'object' && 'radar' in move) return session.radar(view, move.radar);
  const shots = [move].flat();
  if (shots.every(isShot)) return session.fire(view, shots);
  throw new BotError(`${JSON.stringify(move)} is not a square, a shot, a list of those or { radar }`, view);
}

/** @param {unknown} shot @returns {shot is string | { at: string }} */
const isShot = (shot) => typeof shot === 'string' || (typeof shot === 'object' && shot !== null && 'at' in shot);
