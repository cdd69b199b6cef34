import { path, picture } from '../ui/dom.js';

/** Line drawings on a 24×24 field. */
export const ICONS = {
  anchor:
    'M12 7a2 2 0 1 0 0-4 2 2 0 0 0 0 4v14M8 10.5h8M4 14c0 4 4 7 8 7s8-3 8-7M2.5 16 4 14l2.3 1M21.5 16 20 14l-2.3 1',
  trophy: 'M7 4h10v5a5 5 0 0 1-10 0zM7 6H4c0 3 1 4.5 3.5 5M17 6h3c0 3-1 4.5-3.5 5M12 14v6M8 20h8',
  help: 'M12 21a9 9 0 1 0 0-18 9 9 0 0 0 0 18M9.5 9.5a2.5 2.5 0 1 1 3.7 2.2c-.8.5-1.2 1-1.2 1.8M12 16.7v.1',
  sliders: 'M4 7h9M17 7h3M4 17h3M11 17h9M15 9a2 2 0 1 0 0-4 2 2 0 0 0 0 4M9 19a2 2 0 1 0 0-4 2 2 0 0 0 0 4',
  person: 'M12 12a4 4 0 1 0 0-8 4 4 0 0 0 0 8M4.5 20.5c1-4 4-5.5 7.5-5.5s6.5 1.5 7.5 5.5',
  sound: 'M4 9.5v5h3.5L12 19V5L7.5 9.5zM15.5 9a4 4 0 0 1 0 6M18 6a8 8 0 0 1 0 12',
  muted: 'M4 9.5v5h3.5L12 19V5L7.5 9.5zM16 9.5l5 5M21 9.5l-5 5',
  chip: 'M6 6h12v12H6zM10 10h4v4h-4zM9 3v3M15 3v3M9 18v3M15 18v3M3 9h3M3 15h3M18 9h3M18 15h3',
  flag: 'M5 21V3M5 4h14l-4 4.5 4 4.5H5',
  letter: 'M3 6h18v13H3zM3 7l9 7 9-7',
  sun: 'M2 18h20M7 18a5 5 0 0 1 10 0M12 6v3M4 10l2 2M20 10l-2 2M7 21.5h10',
  map: 'M3 6l6-2 6 2 6-2v14l-6 2-6-2-6 2zM9 4v14M15 6v14',
  swap: 'M4 8h15M15 4l4 4-4 4M20 16H5M9 12l-4 4 4 4',
  lock: 'M5 11h14v10H5zM8 11V7.5a4 4 0 0 1 8 0V11M12 15v2',
  seal: 'M12 3l8 3v6c0 4.5-3.5 7.5-8 9-4.5-1.5-8-4.5-8-9V6zM8.5 12l2.5 2.5 4.5-5',
  warning: 'M12 4l9.5 16h-19zM12 10v4.5M12 17.3v.1',
  cannon: 'M12 19a7 7 0 1 0 0-14 7 7 0 0 0 0 14M12 2v6M12 16v6M2 12h6M16 12h6',
  radar: 'M19 6.3A9 9 0 1 0 21 12M15.8 8.8A5 5 0 1 0 17 12M12 12l8.5-7',
  bomber:
    'M12 2.5c1 0 1.5 2 1.5 6.5l8 4.5v2l-8-2v4.5l2.5 2v1.5l-4-1-4 1V20l2.5-2v-4.5l-8 2v-2l8-4.5c0-4.5.5-6.5 1.5-6.5',
  torpedo: 'M6 12l3-2.5h10c4 0 4 5 0 5H9zM6 12 3 8.5v7zM17 9.5v5',
  airstrike: 'M12 3l3 6-3-1.5L9 9zM5.5 13l3 7-3-1.5-3 1.5zM18.5 13l3 7-3-1.5-3 1.5z',
  atomic:
    'M7 12a3.5 3.5 0 0 1 0-7c2-3 8-3 10 0a3.5 3.5 0 0 1 0 7zM10.5 12c0 4-.5 7-2.5 9M13.5 12c0 4 .5 7 2.5 9M4 21h16',
  first: 'M6 5v14M18 5l-8 7 8 7',
  back: 'M15 5l-7 7 7 7',
  forward: 'M9 5l7 7-7 7',
  last: 'M18 5v14M6 5l8 7-8 7',
};

/** @param {keyof typeof ICONS} name */
export function icon(name) {
  return picture('icon', '0 0 24 24', path('', ICONS[name]));
}
