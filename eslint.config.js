import js from '@eslint/js';
import globals from 'globals';

const PAGE = 'crates/server/web/**';
const MARKUP_SINKS = ['innerHTML', 'outerHTML', 'insertAdjacentHTML'];

export default [
  { ignores: ['target/', '**/dist/', 'test-results/', '**/.venv/'] },
  js.configs.recommended,
  { rules: { eqeqeq: ['error', 'always', { null: 'ignore' }], 'no-var': 'error', 'prefer-const': 'error' } },
  { ignores: [PAGE], languageOptions: { globals: globals.node } },
  { files: [`${PAGE}/*.js`, 'clients/js/src/platform.js', 'tests/browser/**/*.js'], languageOptions: { globals: globals.browser } },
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
