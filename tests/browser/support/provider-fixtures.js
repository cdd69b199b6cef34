// A server with one provider, behind a proxy that gives it a sub-path.
import { expect, test as base } from './fixtures.js';
import { CLIENT, Provider, SCHOOL } from './provider.js';
import { startProxy } from './proxy.js';

export { expect };

export const test = base.extend({
  /** More settings for `[accounts]` and for the provider, and the provider's name. */
  accounts: ['', { option: true }],
  oidc: ['', { option: true }],
  providerName: ['School', { option: true }],

  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from the pattern.
  gateway: async ({}, use) => {
    const gateway = await startProxy();
    await use(gateway);
    gateway.close();
  },

  provider: async ({ gateway }, use) => {
    const provider = new Provider();
    await provider.start(gateway.url);
    await use(provider);
    provider.stop();
  },

  settings: ({ gateway, provider, accounts, oidc, providerName }, use) =>
    use(`
      [accounts]
      ${accounts}
      [limits]
      # A busy machine must not pass for a provider that is down.
      provider_timeout = "60s"
      [site]
      url = "${gateway.url}"
      [oidc.school]
      name = "${providerName}"
      issuer = "${provider.issuer}"
      client_id = "${CLIENT.client_id}"
      client_secret = "${CLIENT.client_secret}"
      ${oidc}`),

  address: ({ gateway, server }, use) => {
    gateway.target = server.url;
    return use(gateway.url);
  },
});

/** Fills in the provider's own form. */
export async function logIn(visitor, name, domain = SCHOOL) {
  await visitor.type('Login', `${name}@${domain}`);
  await visitor.press('Continue');
}

/** Makes the provider forget who is at this browser. */
export const leaveProvider = ({ page }) => page.context().clearCookies();
