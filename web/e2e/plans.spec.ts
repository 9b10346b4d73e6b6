import { button, expect, fieldOf, kubectl, test, tryKubectl, unique } from "./fixtures";
import { request } from "./plans";

test("an author writes a plan and cannot approve it, an approver does on a phone, and a refused write appears", async ({
  visitAs,
}) => {
  const name = unique("launch");
  await kubectl(`create namespace ${name}`);
  const alice = await visitAs("alice");
  await alice.page.getByRole("link", { name: "Plans", exact: true }).click();
  await button(alice.page, "New plan").click();
  await alice.page.getByLabel("Name", { exact: true }).fill(name);
  await alice.page.getByLabel("Namespaces", { exact: true }).fill("Not_a_name");
  await button(alice.page, "Apply").click();
  await expect(alice.page.getByLabel("Namespaces", { exact: true })).toHaveAccessibleDescription(/Not_a_name/);
  await expect(alice.page.getByRole("group", { name: "The window" })).toHaveAccessibleDescription(/Required/);

  await button(alice.page, "Remove Not_a_name").click();
  await alice.page.getByLabel("Namespaces", { exact: true }).fill(name);
  await alice.page.getByRole("radio", { name: "On a schedule" }).check();
  await expect(alice.page.getByRole("region", { name: "Preview" })).toContainText(
    /Next windows.*Fri \d+ \w+( \d+)?, 16:00 CES?T to Mon/,
  );
  await alice.page.getByRole("radio", { name: "Always" }).check();
  await button(alice.page, "Apply").click();
  await expect(button(alice.page, "Approve")).toBeDisabled();
  await expect(button(alice.page, "Approve")).toHaveAccessibleDescription(/own change/);

  const bob = await visitAs("bob", { viewport: { width: 390, height: 844 }, hasTouch: true });
  await expect(bob.page.getByRole("listitem").filter({ hasText: name }).getByText("Waits for you")).toBeVisible();
  await bob.page.getByRole("region", { name: "Waiting for a decision" }).getByRole("link", { name }).tap();
  await bob.page.getByLabel("Comment").fill("Looks right");
  await button(bob.page, "Approve").tap();
  await expect(alice.page.getByText("Frozen", { exact: true })).toBeVisible();
  expect(await fieldOf("tplan", name, ".status.approval.approvedBy")).toBe("bob");

  await expect(alice.page.getByText("No forbidden write is on record")).toBeVisible();
  expect((await tryKubectl(`--as dave -n ${name} create configmap hotfix`)).output).toContain(name);
  await expect(alice.page.getByRole("region", { name: "Violations" })).toContainText(/Refused create ConfigMap\/hotfix.*dave/);
});

test("a plan that is edited while it is under review is not approved", async ({ visitAs }) => {
  const name = await request("review");
  const edit = (user: string) =>
    kubectl(`--as carol patch tplan ${name} -n telark --type=merge -p '{"spec":{"exemptions":{"users":["${user}"]}}}'`);
  const { page, go } = await visitAs("bob");

  // Without the event stream the page cannot know of the edit, so the API server has to refuse.
  await page.route("**/api/v1/events*", (route) => route.abort());
  await go(`/plans/${name}`);
  await expect(page.getByText("Refreshes every 60 s")).toBeVisible();
  await expect(button(page, "Approve")).toBeEnabled();
  await page.route(`**/api/v1/protectionplans/${name}`, (route) => route.abort());
  await edit("mallory");
  await button(page, "Approve").click();
  await expect(page.getByRole("alert")).toContainText("not the one that was reviewed");

  await page.unrouteAll();
  await go(`/plans/${name}`);
  await expect(button(page, "Approve")).toBeEnabled();
  await edit("trudy");
  await expect(page.getByRole("alert")).toContainText("carol edited the plan while you were reviewing it");
  await expect(page.getByRole("alert").getByRole("insertion")).toContainText("trudy");
  await expect(button(page, "Approve")).toBeDisabled();
  expect(await fieldOf("tplan", name, ".status.approval.state")).toBe("pending");

  await button(page, "Review the new version").click();
  await button(page, "Approve").click();
  await expect.poll(() => fieldOf("tplan", name, ".status.approval.approvedSpec.exemptions.users[0]")).toBe("trudy");
});

test("an approver rejects an edit, grants an exception, breaks the glass, cancels and reactivates", async ({ visitAs }) => {
  const name = await request("decide", { breakGlass: { groups: ["on-call"] } });
  const { page, go } = await visitAs("bob+on-call");
  const dialog = page.getByRole("dialog");
  const create = async (who: string) => (await tryKubectl(`${who} -n ${name} create configmap canary --dry-run=server`)).ok;
  await go(`/plans/${name}`);
  await button(page, "Approve").click();
  await expect.poll(() => create("--as dave")).toBe(false);

  await kubectl(`--as carol patch tplan ${name} -n telark --type=merge -p '{"spec":{"mode":"audit"}}'`);
  await expect(page.getByRole("deletion")).toHaveText("mode: enforce");
  await expect(page.getByRole("insertion")).toHaveText("mode: audit");
  await button(page, "Reject").click();
  await expect(page.getByRole("region", { name: "Votes and decisions" })).toContainText("bob rejected it");

  await button(page, "Grant an exception").click();
  await dialog.getByLabel("Name", { exact: true }).fill("dave");
  await dialog.getByLabel("Reason").fill("a hotfix");
  await dialog.getByLabel("Duration").fill("9h");
  await button(page, "Grant").click();
  await expect(dialog.getByLabel("Duration")).toHaveAccessibleDescription(/more than 4h/);
  await dialog.getByLabel("Duration").fill("10m");
  await button(page, "Grant").click();
  await expect.poll(() => create("--as dave"), { timeout: 45_000 }).toBe(true);
  await button(page, "Revoke").click();
  await expect(page.getByText("Ended by bob")).toBeVisible();

  await button(page, "Break glass").click();
  await dialog.getByLabel("Reason").fill("the site is down");
  await dialog.getByRole("button", { name: "Break glass" }).click();
  await expect.poll(() => create("--as bob"), { timeout: 45_000 }).toBe(true);
  await button(page, "Close the glass").click();
  await expect.poll(() => create("--as bob"), { timeout: 45_000 }).toBe(false);

  const download = page.waitForEvent("download");
  await button(page, "Download the report as CSV").click();
  expect((await download).suggestedFilename()).toMatch(new RegExp(`^${name}-.*\\.csv$`));

  await button(page, "Cancel plan").click();
  await dialog.getByLabel("Reason").fill("it is over");
  await dialog.getByRole("button", { name: "Cancel plan" }).click();
  await button(page, "Reactivate").click();
  await dialog.getByRole("button", { name: "Reactivate" }).click();
  await expect(page.getByText("Needs approval", { exact: true })).toBeVisible();
});

test("the editor keeps what its form does not show, and does not overwrite someone else's edit", async ({ visitAs }) => {
  const scope = {
    type: "namespaces",
    namespaceSelector: { matchLabels: { never: "" }, matchExpressions: [{ key: "a", operator: "Exists" }] },
  };
  const rrule = "DTSTART:20270104T090000\nRRULE:FREQ=WEEKLY;INTERVAL=2";
  const recurrence = { timeZone: "Asia/Kolkata", windows: [{ rrule, duration: "2h" }], skip: ["2027-04-05"] };
  const name = await request("keep", {
    scope,
    timeMode: "recurring",
    recurrence,
    priority: 7,
    exemptions: { users: ["CN=ci,O=Example Inc"] },
  });
  const { page, go } = await visitAs("alice");
  const material = () => fieldOf("tplan", name, ".status.approval.digest");
  await expect.poll(material).not.toBe("");
  const before = await material();
  await go(`/plans/${name}/edit`);
  await page.getByLabel("Ticket").fill("CHG-1");
  for (const choice of ["Always", "On a schedule", "Some applications", "Whole namespaces"]) {
    await page.getByRole("radio", { name: choice }).check();
  }
  await page.getByLabel("Opens").press("End");
  await page.getByLabel("Opens").press("Backspace");
  await page.getByLabel("Opens").press("2");
  await expect(button(page, "Apply")).toBeInViewport();
  await button(page, "Apply").click();
  await expect(page.getByRole("region", { name: "Details" })).toContainText("CHG-1");
  await expect(page.getByText("The controllers have yet to see")).toHaveCount(0);
  expect(await material()).toBe(before);

  await button(page, "Edit").click();
  await page.getByLabel("Ticket").fill("CHG-2");
  await kubectl(`--as carol patch tplan ${name} -n telark --type=merge -p '{"spec":{"ticket":"CHG-3","description":"Hers"}}'`);
  await button(page, "Apply").click();
  await expect(page.getByText("carol has edited the plan since you opened it")).toBeVisible();

  // The draft outlives a visit to another page, and then goes on top of her edit.
  await page.getByRole("link", { name: "Back to the plan" }).click();
  await button(page, "Edit").click();
  await expect(page.getByLabel("Ticket")).toHaveValue("CHG-2");
  await button(page, "Keep my changes on top of theirs").click();
  await button(page, "Apply").click();
  await expect(page.getByRole("region", { name: "Details" })).toContainText("CHG-2");
  expect(await fieldOf("tplan", name, ".spec.description")).toBe("Hers");

  await button(page, "Duplicate").click();
  await button(page, "Apply").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(`${name} (copy)`);
  expect(await fieldOf("tplan", `${name}-copy`, ".spec.priority")).toBe("7");
  await kubectl(`delete tplan ${name} ${name}-copy -n telark`);
});

test("a viewer drafts an edit of a plan that Git manages, and gets YAML that applies", async ({ visitAs }) => {
  const { page, go } = await visitAs("vera", { permissions: ["clipboard-read", "clipboard-write"] });
  await go("/plans/quiet-nights");
  await expect(button(page, "Cancel plan")).toHaveAccessibleDescription(/You need the role telark-approver/);
  await button(page, "Edit for Git").click();
  await expect(page.getByText("Flux, through the Kustomization flux-system/freezes")).toBeVisible();
  await page.getByLabel("Opens").fill("0 0 30 2 *");
  await expect(page.getByLabel("Opens")).toHaveAccessibleDescription(/never fires/);
  await page.getByLabel("Opens").fill("0 2 * * *");
  await expect(page.getByRole("region", { name: "Preview" })).toContainText("At 02:00");
  await expect(button(page, "Apply")).toBeDisabled();
  await button(page, "Copy YAML").click();
  const yaml = await page.evaluate(() => navigator.clipboard.readText());
  expect(yaml).toContain("telark.io/authors: carol,vera");
  expect(yaml).not.toMatch(/fluxcd|createdBy|status/);
  expect(await kubectl("--as flux apply --dry-run=server -f - -o jsonpath={.spec.recurrence.windows[0].cron}", yaml)).toBe(
    "0 2 * * *",
  );
});

test("users' text stays text", async ({ visitAs }) => {
  const text = `<img src=x onerror=alert(1)> [a](javascript:1) "&amp;`;
  const name = await request("text", { name: text, description: text, ticket: text });
  const { page, go } = await visitAs("bob");
  for (const path of ["/plans", "/calendar", `/plans/${name}`]) {
    await go(path);
    await expect(page.getByText(text).first()).toBeVisible();
    await expect(page.locator("main img")).toHaveCount(0);
  }
  await kubectl(`delete tplan ${name} -n telark`);
  await expect(page.getByText("Not found", { exact: true })).toBeVisible();
});
