import { generateKeyPairSync, sign } from 'node:crypto';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import OpenIdProvider from 'oidc-provider';
import { listenOnLoopback } from './loopback.js';

export const CLIENT = { client_id: 'deepsix', client_secret: 'the secret of a test' };
export const SCHOOL = 'school.example';

const HOUR_S = 3600;
const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });

/** The library's own pages load a font from the internet. */
const page = (body) => `<!doctype html><html lang="en"><link rel="icon" href="data:,"><h1>Provider</h1>${body}`;
const LOGIN = page(`<form method="post"><label>Login <input name="login"></label>
  <button>Continue</button><button name="refuse" value="yes">Refuse</button></form>`);

/** Anybody may sign in, as `name@domain`. The domain is their `school` claim, which only userinfo gives. */
function findAccount(_, accountId) {
  const [name, school] = accountId.split('@');
  return {
    accountId,
    claims: (use) => ({ sub: accountId, preferred_username: name, ...(use === 'userinfo' && { school }) }),
  };
}

function withAudience(idToken, aud) {
  const [header, payload] = idToken.split('.');
  const claims = { ...JSON.parse(Buffer.from(payload, 'base64url')), aud };
  const signed = `${header}.${Buffer.from(JSON.stringify(claims)).toString('base64url')}`;
  return `${signed}.${sign('sha256', Buffer.from(signed), privateKey).toString('base64url')}`;
}

/** A real OpenID provider on loopback, which can be made to misbehave. */
export class Provider {
  issuer;
  stop;
  /** If set, ID tokens are signed as ever, but are for this audience. */
  audience = null;
  #library;
  #hold = null;

  async start(redirectUri) {
    const server = createServer();
    server.keepAliveTimeout = 0;
    ({ origin: this.issuer, close: this.stop } = await listenOnLoopback(server));
    this.#library = new OpenIdProvider(this.issuer, {
      clients: [{ ...CLIENT, redirect_uris: [redirectUri] }],
      jwks: { keys: [privateKey.export({ format: 'jwk' })] },
      cookies: { keys: ['the key of a test'] },
      claims: { profile: ['preferred_username'], school: ['school'] },
      conformIdTokenClaims: false,
      features: { devInteractions: { enabled: false } },
      pkce: { required: () => true },
      ttl: { AccessToken: HOUR_S, Grant: HOUR_S, IdToken: HOUR_S, Interaction: HOUR_S, Session: HOUR_S },
      findAccount,
      renderError: (context, { error }) => Object.assign(context, { type: 'html', body: page(error) }),
    });
    this.#library.use(async (context, next) => {
      await next();
      if (this.audience && context.body?.id_token)
        context.body.id_token = withAudience(context.body.id_token, this.audience);
    });
    const serve = this.#library.callback();
    server.on('request', (request, response) => {
      if (this.#hold && request.url === '/token') this.#hold(response);
      else if (request.url.startsWith('/interaction/')) this.#interact(request, response);
      else serve(request, response);
    });
  }

  /** Leaves the exchange of a code unanswered. @returns the response that the server is then waiting for */
  hang() {
    return new Promise((resolve) => (this.#hold = resolve));
  }

  async #interact(request, response) {
    if (request.method === 'GET') return response.writeHead(200, { 'Content-Type': 'text/html' }).end(LOGIN);
    const form = new URLSearchParams(await text(request));
    const finish = (result) => this.#library.interactionFinished(request, response, result);
    if (form.has('refuse')) return finish({ error: 'access_denied' });
    const { params } = await this.#library.interactionDetails(request, response);
    const accountId = form.get('login');
    const grant = new this.#library.Grant({ accountId, clientId: CLIENT.client_id });
    grant.addOIDCScope(params.scope);
    return finish({ login: { accountId }, consent: { grantId: await grant.save() } });
  }
}
