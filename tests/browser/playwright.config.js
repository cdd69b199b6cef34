import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { defineConfig } from '@playwright/test';
import { PLAIN_HOST } from './support/server.js';

// The shell runs the tests in half the time that the whole browser takes.
const onPath = ['chromium-headless-shell', 'chromium'].flatMap((name) =>
  process.env.PATH.split(delimiter).map((directory) => join(directory, name)),
);
const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
if (!executablePath) throw new Error('There is no Chromium on PATH. Install it, or name a browser in $CHROMIUM.');

export default defineConfig({
  testMatch: '*.spec.js',
  outputDir: '../../test-results',
  reporter: 'list',
  workers: 2,
  fullyParallel: true,
  forbidOnly: true,
  // Generous, because they only bound a failure: no test waits for time to pass.
  timeout: 300_000,
  expect: { timeout: 30_000 },
  use: {
    actionTimeout: 30_000,
    launchOptions: {
      executablePath,
      args: [
        '--disable-audio-output',
        '--disable-gpu',
        '--disable-quic',
        '--no-proxy-server',
        `--host-resolver-rules=MAP ${PLAIN_HOST} 127.0.0.1`,
      ],
    },
  },
});
