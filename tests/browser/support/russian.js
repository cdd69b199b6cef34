import { expect } from '@playwright/test';

/** What a Russian page may have in Latin letters: the game's and guests' names, codes, secrets, seals, links and keys. */
const NOT_WORDS = /Deepsix|English|Safari|UTC|Tab|Enter|Guest\.\w+|http\S+|\b[0-9A-Z]{6}\b|\b[0-9a-f]{8}\b|\b[A-FR]\b/g;

/** Everything that the page shows or says. */
function wordsOf({ page }) {
  return page.evaluate(() => {
    const texts = [document.title];
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (walker.nextNode())
      if (!walker.currentNode.parentElement.matches('.secret')) texts.push(walker.currentNode.data);
    for (const name of ['aria-label', 'placeholder', 'title']) {
      for (const element of document.querySelectorAll(`[${name}]`)) texts.push(element.getAttribute(name));
    }
    return texts;
  });
}

export async function expectRussian(visitor, screen) {
  const foreign = (await wordsOf(visitor)).filter((text) => /[a-z]/i.test(text.replace(NOT_WORDS, '')));
  expect.soft(foreign, `${screen} is all Russian`).toEqual([]);
}
