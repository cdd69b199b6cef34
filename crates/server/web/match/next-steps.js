// What a player is offered after a battle.
/** @import { Campaign } from '../types.js' */
/** @import { Child } from '../ui/dom.js' */
/** @import { SeatedTable, Table } from './table.js' */
import { stageWords } from '../game/words.js';
import { t } from '../i18n/messages.js';
import { get } from '../net/api.js';
import { button, link, primary } from '../ui/controls.js';
import { fill, h } from '../ui/dom.js';
import { showError } from '../ui/notices.js';
import { begin, beginSearch } from '../ui/play.js';
import { termsThatFound } from '../ui/search.js';
import { settle } from '../ui/settle.js';
import { wayBackFrom } from '../ui/way-back.js';
import { rematchControls } from './rematch.js';
import { isRemote } from './table.js';
import { tournamentLink, tournamentSteps } from './tournament.js';

/** @param {Table} table @returns {Child} */
export function nextSteps(table) {
  const { battle, seat } = table;
  const { mode, ruleset, practice, unrated, tournament } = battle.created;
  if (tournament)
    return seat === null
      ? tournamentLink(battle.created, 'button primary')
      : tournamentSteps({ ...table, seat }, tournament);
  if (seat === null) return rematchControls(table);
  if (mode === 'campaign') return campaignStep({ ...table, seat });
  if (mode === 'daily') {
    return practice
      ? [
          primary(t('daily.practise_again'), () => begin({ type: 'daily_start', practice: true })),
          link(t('mode.daily'), '/daily', 'button'),
        ]
      : link(t('daily.standings_link'), '/daily', 'button primary');
  }
  const way = isRemote(battle) ? wayBackFrom(battle.id) : null;
  // Between friends a rematch comes first, unless another battle waits.
  const backLeads = way && (way.isOwnBattle || ruleset);
  const back =
    way &&
    link(
      t(way.isOwnBattle ? 'result.back_to_battle' : 'result.back'),
      way.route,
      backLeads ? 'button primary' : 'button',
    );
  const lead = backLeads ? button : primary;
  if (!ruleset) return [back, rematchControls(table, lead)];
  // Past the cap on meetings, it was still a rated opponent that the player asked for.
  const rated = mode === 'ranked' || Boolean(unrated);
  const search = () => beginSearch(termsThatFound(ruleset, rated));
  return battle.ended?.cause === 'not_ready'
    ? [back, lead(t('result.search_again'), search), rematchControls(table, button)]
    : [back, rematchControls(table, lead), button(t('result.new_opponent'), search)];
}

/** @param {SeatedTable} table */
function campaignStep({ battle, seat }) {
  const map = link(t('campaign.map'), '/campaign', 'button');
  const element = h('div', { class: 'contents' }, map);
  const won = battle.ended?.winner === seat;
  /** @param {Campaign} campaign */
  const offerStage = ({ stages }) => {
    const played = stages.findIndex(({ name }) => name === battle.created.title);
    const next = played >= 0 && stages[won ? played + 1 : played];
    if (!next) return;
    const label = won ? t('campaign.next', { stage: stageWords(next).name }) : t('action.try_again');
    fill(
      element,
      primary(label, () => begin({ type: 'campaign_start', stage: next.stage })),
      map,
    );
    settle();
  };
  get('/campaign').then(offerStage, showError);
  return element;
}
