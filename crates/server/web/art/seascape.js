import { range } from '../client/squares.js';
import { path, picture, svg } from '../ui/dom.js';

const WARSHIP = `M0-20 14 4H318L346-28 250-21H244V-31L238-35H218L214-31V-21H208V-43L202-47H186V-58H191V-65H183V-76H177
  V-112H175V-76H166V-60H160V-42H152L149-70H133V-42H123L120-66H105V-42H97V-90H95V-42H84V-30H76V-19H68V-29L64-33H45L39-29V-19Z
  M240-33 280-42V-39L242-29ZM204-45 246-58 247-55 206-41ZM42-31 6-38V-35L41-27ZM163-98H189V-96H163ZM87-78H105V-76H87Z`;

const PLUME = `M-16 0Q-16-22-36-36-40-46-28-42-16-34-11-22-12-48-20-62-20-72-11-65-5-52-3-38-6-70-3-84 2-91 5-82 6-60 4-36
  8-54 17-66 26-70 23-59 13-44 11-20 18-32 31-38 41-38 35-30 18-20 16 0Z
  M-30-76a3 3 0 1 0 .1 0M32-82a3 3 0 1 0 .1 0M-46-56a2.5 2.5 0 1 0 .1 0M45-52a2.5 2.5 0 1 0 .1 0M4-104a2.5 2.5 0 1 0 .1 0`;

/** @param {string} className @param {number} y @param {number} height */
function swell(className, y, height) {
  return path(`swell ${className}`, `M-120 ${y}${`q30 ${-height} 60 0t60 0`.repeat(12)}V320H-120Z`);
}

/** @param {string} className @param {string} d @param {string} transform */
const placed = (className, d, transform) => svg('g', { transform }, path(className, d));

/** The front page's picture: a duel at dawn, or by moonlight in the dark theme. */
export function seascape() {
  const stars = range(40).map((i) =>
    svg('circle', { class: 'star', cx: (i * 331) % 1200, cy: (i * i * 37) % 170, r: 1 }),
  );
  const scene = picture(
    'seascape',
    '0 0 1200 320',
    stars,
    svg('circle', { class: 'sun', cx: 930, cy: 178, r: 96 }),
    path('cloud', 'M770 112h130a6 6 0 0 1 0 12H770a6 6 0 0 1 0-12M990 76h120a5 5 0 0 1 0 10H990a5 5 0 0 1 0-10'),
    placed('far-ship', WARSHIP, 'translate(560 252) scale(.32)'),
    swell('far', 252, 5),
    placed('near-ship', WARSHIP, 'translate(1140 268) scale(-1.15 1.15)'),
    placed('pennant', 'M0 0l24 4L0 10z', 'translate(938 140)'),
    placed('flash', 'M0 0-12-13-13-6-36-12-20 0-27 6z', 'translate(853 202)'),
    placed('plume', PLUME, 'translate(700 270) scale(.8)'),
    swell('middle', 270, 10),
    swell('near', 294, 14),
  );
  scene.setAttribute('preserveAspectRatio', 'xMaxYMax slice');
  return scene;
}
