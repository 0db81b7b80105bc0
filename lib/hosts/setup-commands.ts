// Commands that the dashboard and the terminal offer for pasting into a POSIX shell.
import { AGENT_PATH } from '@/lib/wire/limits';
import { shellQuote } from '@/lib/wire/shell';

export const firstRunCommand = (runvigil: string): string =>
  `${runvigil} run -- claude -p "Say hello" --output-format stream-json --verbose`;

export const watchTranscriptsCommand = (runvigil: string): string => `${runvigil} watch`;

/** The checksum is verified with Node, because Linux and macOS have no checksum tool in common. */
const VERIFY =
  'const [, file, sum] = process.argv; if (crypto.createHash("sha256").update(fs.readFileSync(file)).digest("hex") !== sum) { console.error("The download does not match its checksum. Copy the command again."); process.exit(1) }';

/**
 * The command runs in a subshell, so that a failure does not close the user's shell. The token is never an argument,
 * which `ps` would show.
 */
export function enrolCommand(url: string, token: string, checksum: string): string {
  return `(set -e; export RUNVIGIL_TOKEN=${shellQuote(token)}; dir=$(mktemp -d); trap 'rm -r "$dir"' EXIT
echo "Authorization: Bearer $RUNVIGIL_TOKEN" | curl -fsS -H @- -o "$dir/runvigil.cjs" ${shellQuote(url + AGENT_PATH)} &&
node -e ${shellQuote(VERIFY)} "$dir/runvigil.cjs" ${checksum} &&
node "$dir/runvigil.cjs" login --install ${shellQuote(url)})`;
}

/**
 * This command has no checksum, because one would break every pipeline when the server is upgraded. If the agent cannot
 * be downloaded or does not start, `claude` runs without it.
 */
export function ciCommand(url: string): string {
  return `export RUNVIGIL_URL=${shellQuote(url)}; runvigil=
curl -fsS -m 20 -H "Authorization: Bearer \${RUNVIGIL_TOKEN-}" -o runvigil.cjs "$RUNVIGIL_URL${AGENT_PATH}" && node runvigil.cjs --version | grep -q . && runvigil='node runvigil.cjs run --'
$runvigil claude -p "Review this change"`;
}
