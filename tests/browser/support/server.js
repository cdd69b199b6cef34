import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { expect } from '@playwright/test';

const BINARY = resolve(process.env.DEEPSIX_BIN ?? join(import.meta.dirname, '../../../target/debug/deepsix'));

/** Leads to the loopback address too, but is no secure context: the page there has no `crypto.subtle` or clipboard. */
export const PLAIN_HOST = 'deepsix.test';

/** The real binary, on a database of its own. */
export class Server {
  #directory = mkdtempSync(join(tmpdir(), 'deepsix-browser-'));
  #database = join(this.#directory, 'deepsix.db');
  #backup = join(this.#directory, 'backup.db');
  #child;
  #flags;
  url;

  /** @param settings the text of a settings file, if there is to be one */
  constructor(flags, settings) {
    this.#flags = flags;
    if (!settings) return;
    const file = join(this.#directory, 'deepsix.toml');
    writeFileSync(file, settings);
    this.#flags = [...flags, '--config', file];
  }

  /** Starts on a free port, or again on the same one. */
  async start() {
    const listen = this.url ? new URL(this.url).host : '127.0.0.1:0';
    const database = `sqlite://${this.#database}`;
    const child = spawn(BINARY, ['serve', '--listen', listen, '--database-url', database, ...this.#flags], {
      cwd: import.meta.dirname,
    });
    this.#child = child;
    let log = '';
    child.stderr.on('data', (chunk) => (log += chunk));
    this.url = await new Promise((listening, reject) => {
      child.on('error', reject);
      child.on('close', (code) => reject(new Error(`${BINARY} exited with ${code}:\n${log}`)));
      createInterface(child.stdout).on('line', (line) => {
        const address = line.match(/^Deepsix is listening on (http:\S+)/)?.[1];
        if (address) listening(address);
      });
    });
    await expect.poll(async () => (await fetch(`${this.url}/readyz`)).status).toBe(200);
  }

  async stop(signal = 'SIGTERM') {
    if (this.#child?.kill(signal)) await once(this.#child, 'exit');
  }

  /** @returns what it printed */
  admin(...task) {
    const command = ['admin', '--database-url', `sqlite://${this.#database}`, ...task];
    return execFileSync(BINARY, command, { encoding: 'utf8', stdio: 'pipe' });
  }

  /** Node 20 has no SQLite, and Python is among the project's tools. */
  sql(statements) {
    const run = 'import sqlite3, sys; sqlite3.connect(sys.argv[1], timeout=30).executescript(sys.stdin.read())';
    execFileSync('python3', ['-c', run, this.#database], { input: `BEGIN IMMEDIATE; ${statements} COMMIT;` });
  }

  backUp() {
    this.admin('backup', this.#backup);
  }

  /** Goes back to the backup, as docs/operating.md says. */
  async restore() {
    await this.stop();
    copyFileSync(this.#backup, this.#database);
    for (const log of ['wal', 'shm']) rmSync(`${this.#database}-${log}`, { force: true });
    this.admin('restored');
    await this.start();
  }

  async dispose() {
    await this.stop();
    rmSync(this.#directory, { recursive: true, force: true });
  }
}
