import js from '@eslint/js';
import globals from 'globals';

const PAGE = 'crates/server/web/**';
/** The JavaScript package is built from these too. */
const SHARED = 'crates/server/web/client/*.js';
const MARKUP_SINKS = ['innerHTML', 'outerHTML', 'insertAdjacentHTML'];

export default [
  { ignores: ['target/', '**/dist/', 'test-results/', '**/.venv/'] },
  js.configs.recommended,
  { rules: { eqeqeq: ['error', 'always', { null: 'ignore' }], 'no-var': 'error', 'prefer-const': 'error' } },
  { ignores: [PAGE], languageOptions: { globals: globals.node } },
  {
    files: [`${PAGE}/*.js`, 'tests/browser/**/*.js'],
    ignores: [SHARED],
    languageOptions: { globals: globals.browser },
  },
  {
    files: [SHARED],
    languageOptions: { globals: globals['shared-node-browser'] },
    rules: { 'no-restricted-imports': ['error', { patterns: ['../*'] }] },
  },
  {
    files: [`${PAGE}/*.js`],
    rules: {
      'no-restricted-properties': [
        'error',
        ...MARKUP_SINKS.map((property) => ({ property, message: "Users' text stays text: build elements with h()." })),
      ],
    },
  },
];
