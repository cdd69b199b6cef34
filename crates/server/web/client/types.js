// Types only: nothing loads this file.
/** @import * as Wire from '../../../../schemas/protocol.js' */

/**
 * The socket's types, generated from the server's.
 * @typedef {Wire.Event} MatchEvent
 * @typedef {Wire.Layout} Layout
 * @typedef {Wire.Next} Next
 * @typedef {Wire.Reply} Ok
 * @typedef {Wire.Rules} Rules
 * @typedef {Wire.ServerMessage} ServerMessage
 * @typedef {Wire.Ship} Ship
 * @typedef {Wire.Strike} Strike
 * @typedef {Exclude<Wire.Weapon, 'mine'>} Weapon
 * @typedef {Wire.Shot & { weapon: Weapon }} Shot
 */

/** @template {MatchEvent['kind']} Kind @typedef {Extract<MatchEvent, { kind: Kind }>} EventOf */

/** @typedef {{ x: number, y: number }} Point a square, counted from 0 */

export {};
