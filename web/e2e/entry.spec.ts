import { expect, test } from "./fixtures";

test("make console prints a link for each person, and each works once", async ({ browser }) => {
  const printed = process.env.TELARK_COMPANY_OUTPUT;
  test.skip(printed === undefined, "the company was started elsewhere");
  for (const [title, user] of Object.entries({ Author: "alice", Approver: "bob", Viewer: "vera" })) {
    const link = new RegExp(`${title}.* (http\\S+)`).exec(printed ?? "")?.[1] ?? "";
    const [first, second] = [await browser.newPage(), await browser.newPage()];
    await first.goto(link);
    await expect(first.getByText(`Acting as ${user}`)).toBeVisible();
    const { origin } = new URL(link);
    expect(first.url()).toBe(`${origin}/`);
    // This request has only the cookie, as any other server on 127.0.0.1 would.
    expect((await first.request.get(`${origin}/api/v1/protectionplans`)).status()).toBe(401);
    expect((await second.goto(link))?.status()).toBe(401);
    await expect(second.getByRole("heading")).toHaveText("Open a new link");
    await Promise.all([first.close(), second.close()]);
  }
});

test("a page that loses its server says so, and keeps what it showed", async ({ visitAs }) => {
  const { page, server } = await visitAs("vera");
  await expect(page.getByText("Live", { exact: true })).toBeVisible();
  const freezes = page.getByRole("region", { name: "Frozen now, and next" });
  await expect(freezes).toContainText("Payments close");
  server.kill();
  await expect(page.getByRole("alert").first()).toContainText("Run kubectl telark console again");
  await expect(freezes).toContainText(/This may be out of date.*Payments close/);
  await page.getByRole("link", { name: "Changes", exact: true }).click();
  await expect(page.getByText("This cannot be read now")).toBeVisible();
});

test("someone with no role sees what they may not read, and can still ask about a deploy", async ({ visitAs }) => {
  const { page } = await visitAs("dave");
  await expect(page.getByRole("region", { name: "Frozen now, and next" })).toContainText("You may not see this");
  await page.getByLabel("To the namespace").fill("payments-prod");
  await page.getByLabel("At", { exact: true }).fill("teatime");
  await page.getByRole("button", { name: "Check" }).click();
  await expect(page.getByLabel("At", { exact: true })).toHaveAccessibleDescription(/must be a time such as/);
  await page.getByLabel("At", { exact: true }).fill("tomorrow 12:00");
  await page.keyboard.press("Enter");
  await expect(page.getByText(/No, a plan is in the way in payments-prod on .*12:00/)).toBeVisible();
});
