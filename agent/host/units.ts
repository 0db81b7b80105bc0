// Builds the systemd unit or launchd property list that `runvigil service` writes.
import path from 'node:path';
import { shellQuote } from '@/lib/wire/shell';

export interface Service {
  command: string[];
  variables: Record<string, string>;
  userHome: string;
  configHome?: string;
}

export interface Unit {
  file: string;
  text: string;
  /** The user runs these commands to start the service. */
  start: string[];
}

const LAUNCHD_LABEL = 'dev.runvigil.watch';

/** systemd reads C escapes inside quotes, and `%` as the start of a specifier. */
const systemdQuote = (text: string): string => JSON.stringify(text).replaceAll('%', '%%');

export function systemdUnit({ command, variables, userHome, configHome }: Service): Unit {
  const environment = Object.entries(variables).map(
    ([name, value]) => `Environment=${systemdQuote(`${name}=${value}`)}\n`,
  );
  return {
    file: path.join(configHome || path.join(userHome, '.config'), 'systemd/user/runvigil.service'),
    text: `[Unit]
Description=Runvigil agent

[Service]
ExecStart=${command.map((word) => systemdQuote(word).split('$').join('$$')).join(' ')}
${environment.join('')}Restart=always
RestartSec=5

[Install]
WantedBy=default.target
`,
    start: [
      'systemctl --user daemon-reload',
      'systemctl --user enable runvigil',
      'systemctl --user restart runvigil',
      'loginctl enable-linger',
    ],
  };
}

const xml = (tag: string, text: string): string =>
  `<${tag}>${text.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`)}</${tag}>`;

export function launchdUnit({ command, variables, userHome }: Service): Unit {
  const file = path.join(userHome, `Library/LaunchAgents/${LAUNCHD_LABEL}.plist`);
  return {
    file,
    text: `<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0">
<dict>
  <key>Label</key>${xml('string', LAUNCHD_LABEL)}
  <key>ProgramArguments</key><array>${command.map((word) => xml('string', word)).join('')}</array>
  <key>EnvironmentVariables</key><dict>${Object.entries(variables)
    .map(([name, value]) => xml('key', name) + xml('string', value))
    .join('')}</dict>
  <key>StandardErrorPath</key>${xml('string', path.join(userHome, 'Library/Logs/runvigil.log'))}
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><true/>
</dict>
</plist>
`,
    // `bootstrap` fails for a service that is already loaded, and `bootout` complains of one that is not.
    start: [
      `launchctl bootout gui/$(id -u)/${LAUNCHD_LABEL} 2>/dev/null || true`,
      `launchctl bootstrap gui/$(id -u) ${shellQuote(file)}`,
    ],
  };
}
