// A moderator renames, lists or rates a tournament.
/** @import { Screen } from '../../ui/router.js' */
import { tournamentName, tournamentRoute } from '../../game/words.js';
import { t } from '../../i18n/messages.js';
import { request } from '../../net/api.js';
import { field, form } from '../../ui/controls.js';
import { h } from '../../ui/dom.js';
import { redirect } from '../../ui/router.js';
import { backLink, nameField, readTournament, staffToggles } from '../parts.js';

const LONGEST_REASON = 500;

/** @type {Screen} */
export async function editScreen([id = ''], signal) {
  const { tournament } = await readTournament(id, { limit: '1' });
  const choices = { listed: tournament.listed, rated: tournament.rated };
  /** @template T @param {T} now @param {T} before */
  const ifChanged = (now, before) => (now === before ? undefined : now);
  /** Only what was changed is sent: a built-in name stays translated, and another moderator's change stands. @param {(name: string) => string} value */
  async function submit(value) {
    await request('PUT', `/admin/tournaments/${tournament.id}`, {
      name: ifChanged(value('name').trim(), tournamentName(tournament)),
      listed: ifChanged(choices.listed, tournament.listed),
      rated: ifChanged(choices.rated, tournament.rated),
      reason: value('reason').trim() || undefined,
    });
    if (!signal.aborted) redirect(tournamentRoute(tournament.id));
  }
  const reason = h('input', { name: 'reason', maxlength: LONGEST_REASON, dir: 'auto', autocomplete: 'off' });
  return h(
    'section',
    { class: 'tournament card narrow stack' },
    h('h1', {}, t('organiser.edit')),
    backLink(tournament),
    form(
      t('organiser.edit.save'),
      submit,
      nameField(tournamentName(tournament)),
      staffToggles(choices, tournament.state === 'open'),
      field(t('report.reason'), reason, t('organiser.edit.reason')),
    ),
  );
}
