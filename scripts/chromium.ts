import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium, type Browser } from 'playwright-core';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];
const FLAGS = ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-sync'];

/** The machine's own Chromium, for the console's tests and its benchmark. */
export function launchChromium(): Promise<Browser> {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const candidates = folders.flatMap((folder) => NAMES.map((name) => join(folder, name)));
  const executablePath = process.env.FORMWORK_CHROMIUM ?? candidates.find((path) => existsSync(path));
  if (!executablePath) throw new Error('This needs Chromium: on PATH, or named in FORMWORK_CHROMIUM.');
  return chromium.launch({ executablePath, args: FLAGS });
}
