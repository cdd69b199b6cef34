// Sounds are synthesised, so there is nothing to download.
import { preferences } from './preferences.js';

/** @type {AudioContext | undefined} */
let context;

/** @type {Record<'call' | 'turn' | 'miss' | 'hit' | 'sunk', (audio: AudioContext) => void>} */
const SOUNDS = {
  // Two rising notes, unlike anything in a battle that the player may be in.
  call(audio) {
    const whistle = new OscillatorNode(audio, { type: 'triangle', frequency: 660 });
    whistle.frequency.setValueAtTime(990, audio.currentTime + 0.16);
    fade(audio, whistle, 0.35, 1.4);
  },
  turn: (audio) => fade(audio, new OscillatorNode(audio, { frequency: 1180 }), 0.12, 0.9),
  miss: (audio) => rumble(audio, 2200, 0.12, 0.4),
  hit: (audio) => rumble(audio, 420, 0.8, 0.6),
  sunk: (audio) => rumble(audio, 220, 1.2, 1.6),
};

/** @param {keyof typeof SOUNDS} name */
export function play(name) {
  // Browsers refuse sound until the page has been touched.
  if (!preferences.sound || navigator.userActivation?.hasBeenActive === false || !window.AudioContext) return;
  context ??= new AudioContext();
  wake();
  SOUNDS[name](context);
}

/** iOS has a state of its own, `interrupted`, after a call or a locked screen. */
function wake() {
  // If it is refused now, the next touch asks again.
  if (context && context.state !== 'running') context.resume().catch(() => {});
}

/** iOS starts or resumes sound only in answer to a touch, and most sounds come from the socket. */
export function wakeSoundOnTouch() {
  window.addEventListener('click', () => {
    if (preferences.sound && window.AudioContext) context ??= new AudioContext();
    wake();
  });
  document.addEventListener('visibilitychange', () => document.hidden || wake());
}

/** @param {AudioContext} audio @param {number} frequency @param {number} volume @param {number} seconds */
function rumble(audio, frequency, volume, seconds) {
  const buffer = audio.createBuffer(1, audio.sampleRate * seconds, audio.sampleRate);
  buffer.copyToChannel(
    new Float32Array(buffer.length).map(() => Math.random() * 2 - 1),
    0,
  );
  const noise = new AudioBufferSourceNode(audio, { buffer });
  fade(audio, noise, volume, seconds, noise.connect(new BiquadFilterNode(audio, { frequency })));
}

/**
 * @param {AudioContext} audio @param {AudioScheduledSourceNode} source
 * @param {number} volume @param {number} seconds @param {AudioNode} [output]
 */
function fade(audio, source, volume, seconds, output = source) {
  const envelope = new GainNode(audio);
  envelope.gain
    .setValueAtTime(volume, audio.currentTime)
    .exponentialRampToValueAtTime(0.001, audio.currentTime + seconds);
  output.connect(envelope).connect(audio.destination);
  source.start();
  source.stop(audio.currentTime + seconds);
}
