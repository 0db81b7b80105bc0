import { chromium } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import { found, later } from './scope';

let browser;

/** The browser also reports a request that was refused or cut off, which is the page's to show unless it is for a file. */
const isFailedRequest = (message) =>
  /^Failed to load resource|net::ERR_/.test(message.text()) &&
  !(message.text().includes('status of') && message.location().url.includes('/_next/'));

/**
 * Opens a page in a profile of its own. The test fails if the page throws or logs an error, unless the error matches a
 * pattern that was given to `allowErrors`.
 */
export async function openPage(link, options = {}) {
  if (!browser?.isConnected()) {
    browser = await chromium.launch({
      executablePath: found.chromium,
      args: ['--disable-gpu', '--disable-background-networking', '--disable-component-update'],
    });
    later(() => browser.close());
  }
  const context = await browser.newContext({
    viewport: { width: 1440, height: 900 },
    reducedMotion: 'reduce',
    baseURL: new URL(link).origin,
    ...options,
  });
  const [errors, allowed] = [[], []];
  const record = (text) => allowed.some((pattern) => pattern.test(text)) || errors.push(text);
  context.on('weberror', (error) => record(`${error.error().message} on ${error.page()?.url()}`));
  context.on('console', (message) => message.type() === 'error' && !isFailedRequest(message) && record(message.text()));
  onTestFinished(async () => {
    const logged = [...errors];
    await context.close();
    expect(logged, 'errors in the browser’s console').toEqual([]);
  });
  const page = await context.newPage();
  await page.goto(link);
  return Object.assign(page, { errors, allowErrors: (pattern) => allowed.push(pattern) });
}

export const signIn = async (server, options) =>
  openPage((await server.api('/sign-in-links', { method: 'POST' })).url, options);

/** For `expect.poll`: all the text of an element, or none while it is not there. */
export const textOf = (locator) => async () => (await locator.allInnerTexts()).join('\n');
