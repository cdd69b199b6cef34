export { Admin } from './admin.js';
export { Api } from './api.js';
export * from './bot.js';
export { areaOf, canonical, commitmentOf, findFault, pointOf, squareOf } from './core.js';
export { BotError, BrokenSealError, DeepsixError, LinkError, RefusedError, RewoundError } from './errors.js';
export * from './grid.js';
export * from './session.js';
export * from './view.js';
