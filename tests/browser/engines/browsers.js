// Starts each engine under WebDriver, in English, on a profile of its own.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { Capabilities, WebDriver } from 'selenium-webdriver';
import firefox from 'selenium-webdriver/firefox.js';
import { Executor, HttpClient } from 'selenium-webdriver/http/index.js';
import { findFreePort } from 'selenium-webdriver/net/portprober.js';
import { DriverService } from 'selenium-webdriver/remote/index.js';

const FIREFOX_PREFERENCES = {
  'intl.accept_languages': 'en',
  // The default, and the reason for the outage: a driver must not be left to turn it off.
  'network.websocket.delay-failed-reconnects': true,
  // The server is reached by its address, so this stops whatever the switches below miss.
  'network.dns.disabled': true,
  'network.proxy.type': 0,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'app.normandy.enabled': false,
  'app.update.disabledForTesting': true,
  'extensions.update.enabled': false,
  'media.gmp-manager.updateEnabled': false,
  'datareporting.healthreport.uploadEnabled': false,
  'datareporting.policy.dataSubmissionEnabled': false,
  'dom.push.connection.enabled': false,
};

/** Given no full path, Selenium would download a browser and a driver of its own. */
function onPath(program) {
  const candidates = process.env.PATH.split(delimiter).map((directory) => join(directory, program));
  const path = candidates.find(existsSync);
  if (!path) throw new Error(`There is no ${program} on PATH.`);
  return path;
}

/** The browser keeps its caches and settings in `home`, and not among the user's. */
function environment(home) {
  const folders = ['HOME', 'TMPDIR', 'XDG_CACHE_HOME', 'XDG_CONFIG_HOME', 'XDG_DATA_HOME'].map((name) => [name, home]);
  // WebKit takes its language from the locale, and reads plain C as en-US.
  return { ...process.env, ...Object.fromEntries(folders), LC_ALL: 'C' };
}

export const ENGINES = {
  firefox(home) {
    const options = new firefox.Options().setBinary(onPath('firefox-esr')).addArguments('-headless');
    for (const [name, value] of Object.entries(FIREFOX_PREFERENCES)) options.setPreference(name, value);
    const service = new firefox.ServiceBuilder(onPath('geckodriver')).setEnvironment(environment(home));
    return firefox.Driver.createSession(options, service.build());
  },

  // WebKitGTK's MiniBrowser has no background services to turn off.
  async webkit(home) {
    const port = await findFreePort('127.0.0.1');
    const service = new DriverService(onPath('WebKitWebDriver'), {
      hostname: '127.0.0.1',
      port,
      args: ['--host=127.0.0.1', `--port=${port}`],
      // With no GPU, compositing in software would take the processors from the page.
      env: { ...environment(home), WEBKIT_DISABLE_COMPOSITING_MODE: '1' },
    });
    const executor = new Executor(new HttpClient(await service.start()));
    return WebDriver.createSession(executor, new Capabilities({ browserName: 'MiniBrowser' }), () => service.kill());
  },
};
