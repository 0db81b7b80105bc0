import { chromium } from 'playwright-core';
import { onTestFinished } from 'vitest';
import { found, later } from './scope';

let browser;

/** A page in a profile of its own. `errors` collects what its scripts throw. */
export async function openPage(link, options = {}) {
  if (!browser?.isConnected()) {
    browser = await chromium.launch({
      executablePath: found.chromium,
      args: ['--disable-background-networking', '--disable-component-update'],
    });
    later(() => browser.close());
  }
  const context = await browser.newContext({
    viewport: { width: 1440, height: 900 },
    baseURL: new URL(link).origin,
    ...options,
  });
  onTestFinished(() => context.close());
  const page = await context.newPage();
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  await page.goto(link);
  return Object.assign(page, { errors });
}

export const signIn = async (server, options) =>
  openPage((await server.api('/sign-in-links', { method: 'POST' })).url, options);

/** For `expect.poll`: all the text of an element, or none while it is not there. */
export const textOf = (locator) => async () => (await locator.allInnerTexts()).join('\n');
