// Prints the cookies and local storage of a Chromium profile as Playwright's storage state.
const [playwright, executablePath, profile, ...hosts] = process.argv.slice(1);

(async () => {
  const context = await require(playwright).chromium.launchPersistentContext(profile, {
    executablePath,
    offline: true,
    serviceWorkers: "block",
    // Otherwise Chromium starts by deleting the cookies that have no date.
    args: ["--restore-last-session"],
  });
  const cookies = await context.cookies();
  // Storage is reported only for origins that have been opened, so each is, as an empty page.
  await context.route("**/*", (route) => route.fulfill({ contentType: "text/html", body: "" }));
  const page = await context.newPage();
  for (const host of new Set([...hosts, ...cookies.map((cookie) => cookie.domain.replace(/^\./, ""))])) {
    for (const origin of [`https://${host}`, `http://${host}`]) {
      await page.goto(origin).catch((error) => console.error(`${origin}: ${error.message}`));
    }
  }
  const { origins } = await context.storageState();
  await context.close();
  console.log(JSON.stringify({ cookies, origins }));
})();
