// Collects the licences of the third-party code that the build copies into `dist/`.
import fs from 'node:fs';
import path from 'node:path';
import { filesIn, ROOT } from './freshness.js';

const SOURCE_FOLDERS = ['agent', 'app', 'cli', 'db', 'lib'];
const IMPORTED_PACKAGE = /(?:from |import\(|import )['"]((?:@[\w.-]+\/)?\w[\w.-]*)(?:\/[^'"]*)?['"]/g;
const NOTICE_FILE = /^(?:(?:un)?licen[cs]e|notice|copying|third.?party)(?!.*\.[cm]?[jt]s$)/i;

/** These packages hold copies of others, each with its own licence file. */
const VENDORED_FOLDERS = ['node_modules/next/dist/compiled', 'node_modules/victory-vendor/lib-vendor'];

/** Next.js imports these itself. */
const IMPLIED_PACKAGES = ['react-dom', '@opentelemetry/api'];

const RULE = '='.repeat(80);

/** @param {string} file @returns {string} */
const read = (file) => fs.readFileSync(path.join(ROOT, file), 'utf8');

/** @param {string} file @returns {boolean} */
const exists = (file) => fs.existsSync(path.join(ROOT, file));

/** Finds a package as Node would from the folder `from`. @param {string} name @param {string} from @returns {string[]} */
function locate(name, from) {
  const folder = path.posix.join(from, 'node_modules', name);
  if (exists(`${folder}/package.json`)) return [folder];
  return from === '.' ? [] : locate(name, path.posix.dirname(from));
}

/**
 * Next.js does not say which packages it bundled, so this takes all that the source imports, with their dependencies.
 * @returns {string[]}
 */
function reachablePackages() {
  const imported = SOURCE_FOLDERS.flatMap(filesIn)
    .filter((file) => /\.(?:tsx?|css)$/.test(file))
    .flatMap((file) => [...read(file).matchAll(IMPORTED_PACKAGE)].map(([, name = '']) => name));
  const folders = new Set([...new Set([...imported, ...IMPLIED_PACKAGES])].flatMap((name) => locate(name, '.')));
  // The loop also visits the folders that it adds.
  for (const folder of folders)
    for (const name of Object.keys(JSON.parse(read(`${folder}/package.json`)).dependencies ?? {}))
      for (const dependency of locate(name, folder)) folders.add(dependency);
  return [...folders].sort();
}

/** @param {string} folder @returns {string} */
function packageNotice(folder) {
  const { name, version, license, author } = JSON.parse(read(`${folder}/package.json`));
  const texts = fs
    .readdirSync(path.join(ROOT, folder), { withFileTypes: true })
    .filter((entry) => entry.isFile() && NOTICE_FILE.test(entry.name))
    .map((entry) => read(`${folder}/${entry.name}`).trim());
  const withoutFile = `By ${author?.name ?? author ?? 'its authors'}. The package names its licence and has no licence file.`;
  return `${RULE}\n${name} ${version} (${license})\n\n${texts.join('\n\n') || withoutFile}\n`;
}

/** @param {string} title @param {string} file @returns {string} */
const fileNotice = (title, file) => `${RULE}\n${title}\n\n${read(file).trim()}\n`;

/** Returns the notices for all of `dist/`. @returns {string} */
export function productNotices() {
  const vendored = VENDORED_FOLDERS.flatMap(filesIn).filter((file) => NOTICE_FILE.test(path.basename(file)));
  return [
    'Runvigil includes code from these projects, or from some of them, under the licences below.\n',
    ...reachablePackages().map(packageNotice),
    ...vendored.map((file) => fileNotice(path.posix.dirname(file).replace('node_modules/', ''), file)),
    fileNotice('PostgreSQL, which PGlite contains', 'scripts/licenses/postgresql.txt'),
  ].join('\n');
}

/**
 * Returns the notices for one bundle as a comment, because the single-file agent is downloaded alone.
 * @param {import('esbuild').Metafile} metafile
 * @returns {string}
 */
export function bundleNotices({ inputs }) {
  const folders = Object.keys(inputs).flatMap((file) => file.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []);
  const notices = [...new Set(folders)].sort().map(packageNotice).join('\n');
  return `\n/*! This file includes code from these projects, under the licences below.\n\n${notices.replaceAll('*/', '* /')}*/\n`;
}
