// What the package shares with the server's page. The build copies those files, and mends these paths.
export * from '../../../crates/server/web/client/battle.js';
export * from '../../../crates/server/web/client/channel.js';
export * from '../../../crates/server/web/client/emitter.js';
export * from '../../../crates/server/web/client/faults.js';
export * from '../../../crates/server/web/client/feed.js';
export * from '../../../crates/server/web/client/histories.js';
export { canonical, findFault, shipsBySquare } from '../../../crates/server/web/client/layout.js';
export * from '../../../crates/server/web/client/seal.js';
export * from '../../../crates/server/web/client/squares.js';
export * from '../../../crates/server/web/client/weapons.js';
export * from '../../../crates/server/web/client/recent.js';
