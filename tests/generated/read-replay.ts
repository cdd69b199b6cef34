// Prints a line for each event of a replay. It compiles only if `kind` narrows the generated types.
import createClient from 'openapi-fetch';
import type { components, paths } from './openapi.js';

function describe(event: components['schemas']['Event']): string {
  switch (event.kind) {
    case 'fired':
      return event.strikes.flatMap((strike) => strike.shots.map((shot) => shot.at)).join(' ');
    case 'ended':
      // @ts-expect-error Only `fired` has them, so the types are not `any`.
      void event.strikes;
      return event.reason;
    default:
      return event.kind;
  }
}

const [baseUrl, id] = process.argv.slice(2);
const { data, error } = await createClient<paths>({ baseUrl }).GET('/api/v1/matches/{id}', { params: { path: { id } } });
if (!data) throw new Error(error.detail);
console.log(data.events.map(describe).join('\n'));
