// npm runs this after `npm install` in a checkout, before `npm pack`, and in the clone that it makes of a git URL.
import fs from 'node:fs';
import path from 'node:path';
import { ROOT } from './freshness.js';
import { setUp } from './set-up.js';

/**
 * For `npm install --global <git URL>`, npm prepares its clone by installing that globally too. This leaves a link to
 * the clone where the package belongs; npm then unpacks through the link and deletes the clone. A folder in place of
 * the link makes it unpack to the right place.
 * @returns {void}
 */
function undoLinkToClone() {
  const { npm_config_global: isGlobal, npm_config_global_prefix: prefix } = process.env;
  if (isGlobal !== 'true' || !prefix || !path.basename(ROOT).startsWith('git-clone')) return;
  const installed = path.join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules/runvigil');
  if (!fs.lstatSync(installed, { throwIfNoEntry: false })?.isSymbolicLink()) return;
  if (fs.realpathSync(installed) !== fs.realpathSync(ROOT)) return;
  fs.unlinkSync(installed);
  fs.mkdirSync(installed);
}

await setUp({ web: true });
undoLinkToClone();
