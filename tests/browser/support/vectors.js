import { readFileSync } from 'node:fs';

export function vectors(name) {
  const text = readFileSync(new URL(`../../vectors/${name}.jsonl`, import.meta.url), 'utf8');
  return text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

/** A worked battle's events, with a beginning and a reveal added. */
export function eventsOf({ rules, layouts, started, moves }, salt = '') {
  const reveal = layouts.map((layout) => ({ layout, salt }));
  const played = moves
    .flatMap((move) => move.events ?? [])
    .map((event) => (event.kind === 'ended' ? { ...event, reveal } : event));
  return [{ kind: 'created', rules }, started, ...played];
}
