// The return from a provider: it leads on, asks a newcomer for a name, or says what went wrong.
/** @import { FormValues } from '../account/fields.js' */
/** @import { ProviderAnswer } from '../net/provider-return.js' */
/** @import { Trip } from '../net/provider-trips.js' */
/** @import { Screen } from '../ui/router.js' */
import { enter } from '../account/entrance.js';
import { CARD, alternative, inviteField, nameField } from '../account/fields.js';
import { t } from '../i18n/messages.js';
import { takeProviderAnswer } from '../net/provider-return.js';
import { currentTrip, endTrip, registerAfterTrip } from '../net/provider-trips.js';
import { currentPlayer, session } from '../net/session.js';
import { site, untilSiteKnown } from '../net/site.js';
import { actions, form, link } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { messageOf, toast } from '../ui/notices.js';
import { redirect } from '../ui/router.js';
import { contactLine } from '../ui/site.js';

/** @typedef {{ problem: string, from: string }} Failure */

/** The screen may be built twice, and the server takes the answer once. @type {Promise<Failure | null> | undefined} */
let arrival;

/** @type {Screen} */
export async function providerScreen() {
  // A token that has died meanwhile is dropped first.
  await Promise.all([currentPlayer(), untilSiteKnown()]);
  const answer = takeProviderAnswer();
  if (answer) arrival = arrive(answer);
  const failure = await arrival;
  if (failure) return failureCard(failure);
  const trip = currentTrip();
  if (trip?.newName !== undefined) return newcomerCard(trip);
  // With an answer, it has led on already.
  if (!answer) redirect('/account');
  return h('div');
}

/** @param {ProviderAnswer} answer @returns {Promise<Failure | null>} */
async function arrive(answer) {
  const trip = currentTrip();
  if (!trip) return { problem: t('fault.no_such_flow'), from: '/account' };
  try {
    const { outcome, session: grant } = await endTrip(trip, answer);
    if (outcome === 'linked') toast(t('provider.linked', { provider: trip.provider.name }));
    if (grant) enter(grant, trip.aim);
    else if (outcome !== 'new') redirect(trip.from);
    return null;
  } catch (error) {
    return { problem: messageOf(error), from: trip.from };
  }
}

/** @param {Failure} failure */
function failureCard({ problem, from }) {
  return h(
    'section',
    CARD,
    h('h1', {}, t('provider.failed')),
    h('p', {}, problem),
    contactLine(t('site.contact')),
    actions(link(t('action.try_again'), from, 'button primary')),
  );
}

/** @param {Trip} trip */
function newcomerCard(trip) {
  const { provider, newName, aim } = trip;
  const named = { provider: provider.name };
  if (site.sign_up === 'closed' && !provider.admits)
    return failureCard({ problem: t('provider.unknown_here', named), from: '/account' });
  /** @param {FormValues} value */
  const submit = async (value) =>
    enter(await registerAfterTrip(trip, value('name'), value('invite') || undefined), aim);
  return h(
    'section',
    CARD,
    h('h1', {}, t('provider.name')),
    h('p', {}, t('provider.name.why', named), session.player?.guest && ` ${t('provider.name.guest')}`),
    form(
      t('account.create.action'),
      submit,
      site.sign_up === 'invite' && !provider.admits && inviteField(),
      nameField(t('account.name.hint'), newName),
    ),
    alternative(t('provider.have_one', named), link(t('account.sign_in'), '/account')),
  );
}
