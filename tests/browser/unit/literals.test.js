// Words for people belong in the catalogues. This reads the page's source for any that are not there.
import assert from 'node:assert/strict';
import { readFileSync, readdirSync } from 'node:fs';
import { test } from 'node:test';
import { Linter } from 'eslint';
import { CATALOGUES } from '../support/catalogues.js';

const PAGE = new URL('../../../crates/server/web/', import.meta.url);
const SOURCES = readdirSync(PAGE, { recursive: true })
  .filter((path) => path.endsWith('.js'))
  .map((path) => [path, readFileSync(new URL(path, PAGE), 'utf8')]);

/** The functions that show their arguments, and which: from the first index up to the second. */
const SHOWN = { h: [2], svg: [2], fill: [1], setText: [1], ask: [0], actions: [0], toggle: [0, 2] };
for (const name of ['button', 'primary', 'link', 'field', 'choice', 'form', 'toast', 'announce', 'setTitle']) {
  SHOWN[name] = [0, 1];
}
const SHOWN_PROPERTIES = ['aria-label', 'placeholder', 'title', 'alt', 'empty', 'columns'];
/** Text passes through these on its way to being shown. */
const CARRIERS = ['ConditionalExpression', 'LogicalExpression', 'ArrayExpression', 'TemplateLiteral'];
/** Anywhere at all: a capitalised word, a sentence's end, or a Russian word. */
const PROSE = /(^|\s)[A-Z][a-z]+\b|[a-z]{2} [a-z]+[.?!…]$|[а-яё]{2}/;
/** Keys, headers, and each language's name for itself. */
const NOT_PROSE = /^(Enter|Authorization|Bearer |Content-Type|Retry-After|Notification|English|Русский)$/;

function isShown(node) {
  const { parent } = node;
  if (CARRIERS.includes(parent.type)) return parent.test !== node && isShown(parent);
  if (parent.type === 'Property')
    return parent.value === node && SHOWN_PROPERTIES.includes(parent.key.name ?? parent.key.value);
  const [from, to = Infinity] = (parent.type === 'CallExpression' && SHOWN[parent.callee.name]) || [];
  const index = parent.arguments?.indexOf(node);
  return index >= from && index < to;
}

function untranslated(source) {
  const found = [];
  const check = (node, text) => {
    if (typeof text !== 'string' || NOT_PROSE.test(text) || Object.hasOwn(CATALOGUES.en, text)) return;
    if (PROSE.test(text) || (/\p{L}/u.test(text) && isShown(node))) found.push(text);
  };
  const create = () => ({
    Literal: (node) => check(node, node.value),
    TemplateElement: (node) => check(node, node.value.cooked),
  });
  const problems = new Linter().verify(source, {
    plugins: { own: { rules: { literals: { create } } } },
    rules: { 'own/literals': 2 },
  });
  assert.deepEqual(problems, []);
  return found;
}

test('the page has no words outside its catalogues', () => {
  assert.ok(SOURCES.length > 50);
  for (const [path, source] of SOURCES) assert.deepEqual(untranslated(source), [], path);
});

test('words are found however they are written', () => {
  const source = `
    h('p', { class: 'card stack', 'aria-label': 'close' }, away ? 'offline' : t('a.key'), \`\${count} ships\`);
    const label = 'Your turn', hint = name + ' is not ready.', russian = 'мимо';`;
  assert.deepEqual(untranslated(source), ['close', 'offline', ' ships', 'Your turn', ' is not ready.', 'мимо']);
});

test('every message is used', () => {
  const code = SOURCES.map(([, source]) => source).join('\n');
  const templates = [...code.matchAll(/`([a-z_]+\.[\w.]*\$\{.*?)`/g)].map(
    ([, key]) => new RegExp(`^${key.replaceAll('.', '\\.').replace(/\$\{.*?\}/g, '\\w+')}$`),
  );
  const unused = Object.keys(CATALOGUES.en).filter(
    (key) => !code.includes(`'${key}'`) && !templates.some((template) => template.test(key)),
  );
  assert.deepEqual(unused, []);
});
