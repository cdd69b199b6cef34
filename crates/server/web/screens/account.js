/** @import { Player } from '../types.js' */
/** @import { Screen } from '../ui/router.js' */
import { request } from '../net/api.js';
import { adopt, currentPlayer } from '../net/session.js';
import { actions, button, field, form, link } from '../ui/controls.js';
import { ask } from '../ui/dialog.js';
import { h } from '../ui/dom.js';
import { profileRoute } from '../ui/lists.js';
import { showError, toast } from '../ui/notices.js';
import { begin } from '../ui/play.js';
import { preferences } from '../ui/preferences.js';
import { redirect, refresh } from '../ui/router.js';

const CARD = { class: 'card narrow stack' };
const PASSWORD_HINT = 'At least 8 characters. It cannot be recovered, so keep it safe.';

/** @param {string} [hint] */
function nameField(hint) {
  return field(
    'Name',
    h('input', { name: 'name', required: true, autocomplete: 'username', autocapitalize: 'none' }),
    hint,
  );
}

/** @param {string} label @param {string} name @param {'current' | 'new'} age */
function passwordField(label, name, age) {
  const input = h('input', { type: 'password', name, required: true, autocomplete: `${age}-password` });
  return field(label, input, age === 'new' ? PASSWORD_HINT : undefined);
}

/** Signs in or registers, then goes on to ranked play if that was the aim. @param {string} path @param {string | undefined} aim */
function enter(path, aim) {
  return async (/** @type {(name: string) => string} */ value) => {
    adopt(await request('POST', path, { name: value('name'), password: value('password') }));
    redirect('/');
    if (aim === 'ranked') begin({ type: 'queue_join', ruleset: preferences.ruleset, rated: true }).catch(showError);
  };
}

/** @type {Screen} */
export function registerScreen([aim]) {
  return h(
    'section',
    CARD,
    h('h1', {}, aim === 'ranked' ? 'Ranked play needs a name' : 'Create an account'),
    h('p', {}, 'No email is needed. Your battles, campaign and streak come with you.'),
    form(
      'Create the account',
      enter('/accounts', aim),
      nameField('2 to 20 letters, digits, _ or -.'),
      passwordField('Password', 'password', 'new'),
    ),
    h('p', {}, 'Have one already? ', link('Sign in', aim ? '/account/ranked' : '/account')),
  );
}

/** @type {Screen} */
export async function accountScreen([aim]) {
  const player = await currentPlayer();
  if (player && !player.guest) return manage(player);
  return h(
    'section',
    CARD,
    h('h1', {}, 'Sign in'),
    player &&
      h(
        'p',
        {},
        `You are playing as ${player.name}. Signing in leaves this guest's progress behind; a new account keeps it. `,
        link('Your battles', profileRoute(player)),
      ),
    form('Sign in', enter('/tokens', aim), nameField(), passwordField('Password', 'password', 'current')),
    h('p', {}, 'New here? ', link('Create an account', aim ? '/register/ranked' : '/register')),
    player && deletion(player),
  );
}

/** @param {string} farewell */
function leave(farewell) {
  adopt(null);
  toast(farewell);
  redirect('/');
}

/** @param {Player} player */
function manage(player) {
  const signOut = () => request('DELETE', '/tokens/current').then(() => leave('You are signed out.'));
  /** @param {(name: string) => string} value */
  async function changePassword(value) {
    await request('PUT', '/me/password', { password: value('password'), new_password: value('new_password') });
    toast('Your password is changed, and your other devices are signed out.');
    refresh();
  }
  return h(
    'section',
    CARD,
    h('h1', {}, player.name),
    actions(link('Profile and history', profileRoute(player), 'button primary'), button('Sign out', signOut)),
    h(
      'details',
      {},
      h('summary', {}, 'Change the password'),
      form(
        'Change it',
        changePassword,
        passwordField('Current password', 'password', 'current'),
        passwordField('New password', 'new_password', 'new'),
      ),
    ),
    deletion(player),
  );
}

/** @param {Player} player */
function deletion({ guest }) {
  /** @param {(name: string) => string} value */
  async function remove(value) {
    if (!(await ask('Delete it for good?', h('p', {}, 'This cannot be undone.'), 'Delete'))) return;
    await request('DELETE', '/me', guest ? {} : { password: value('password') });
    leave('The account is deleted.');
  }
  const effect = h('p', {}, 'Your name, ratings and progress go. Old battles stay, without your name.');
  const summary = h('summary', {}, guest ? 'Delete this guest' : 'Delete the account');
  return h(
    'details',
    {},
    summary,
    form('Delete it', remove, effect, !guest && passwordField('Your password', 'password', 'current')),
  );
}
