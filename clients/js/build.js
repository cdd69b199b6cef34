// Gathers the package in dist/: its own modules, those that it shares with the page, and their types.
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const here = import.meta.dirname;
const root = join(here, '../..');
const dist = join(here, 'dist');

/** Copies a folder's modules, and points their imports at the other copies. @param {string} from @param {string} to @param {string} up leads back to dist/ */
function copyModules(from, to, up) {
  mkdirSync(to);
  return readdirSync(from).map((name) => {
    const source = readFileSync(join(from, name), 'utf8')
      .replaceAll(/(\.\.\/)+crates\/server\/web\//g, up)
      .replaceAll(/(\.\.\/)+schemas\//g, up);
    writeFileSync(join(to, name), source);
    return join(to, name);
  });
}

rmSync(dist, { recursive: true, force: true });
const modules = [
  ...copyModules(join(here, 'src'), dist, './'),
  ...copyModules(join(root, 'crates/server/web/client'), join(dist, 'client'), '../'),
];
copyFileSync(join(root, 'schemas/protocol.d.ts'), join(dist, 'protocol.d.ts'));
for (const licence of ['LICENSE-MIT', 'LICENSE-APACHE']) copyFileSync(join(root, licence), join(here, licence));

const config = join(dist, 'tsconfig.json');
const compilerOptions = { noEmit: false, declaration: true, emitDeclarationOnly: true };
writeFileSync(
  config,
  JSON.stringify({ extends: '../../../tsconfig.json', compilerOptions, include: [], files: modules }),
);
execFileSync(process.execPath, [join(root, 'node_modules/typescript/bin/tsc'), '-p', config], { stdio: 'inherit' });
rmSync(config);
