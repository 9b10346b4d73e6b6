import { expect, fieldOf, kubectl, test, unique } from "./fixtures";

test("a bad release is found, compared and rolled back", async ({ visitAs }) => {
  const name = unique("web");
  const image = () => kubectl(`-n shop-prod get deploy ${name} -o jsonpath={..image}`);
  await kubectl(`--as dave -n shop-prod create deployment ${name} --image registry.example.com/web:1.0`);
  await expect
    .poll(() => kubectl(`get tapp -n telark --field-selector metadata.name=${name} -o jsonpath={..lastHealthy}`), {
      timeout: 60_000,
    })
    .not.toBe("");

  const { page } = await visitAs("bob");
  await kubectl(`--as dave -n shop-prod set image deploy/${name} web=registry.example.com/web:broken`);
  await page.getByRole("region", { name: "Broken" }).getByRole("link", { name }).click();
  await expect(page.getByRole("region", { name: "What is failing" })).toContainText(/cannot be pulled.*by dave/);
  await page.getByLabel("Class").selectOption("deployment");
  await expect(page.getByRole("list", { name: "History" }).getByRole("listitem")).toHaveCount(1);

  await page.getByRole("link", { name: "Compare with #1" }).click();
  await expect(page.getByRole("deletion")).toContainText("web:1.0");
  await expect(page.getByRole("insertion")).toContainText("web:broken");
  await page.getByRole("button", { name: "Roll back to #1" }).click();
  await expect(page.getByRole("region", { name: "Preview" }).getByRole("insertion")).toContainText("web:1.0");

  // What is confirmed must be what was previewed.
  await kubectl(`--as dave -n shop-prod set env deploy/${name} MODE=fast`);
  await page.getByLabel("Reason").fill("it does not start");
  const confirm = page.getByRole("button", { name: `Roll back ${name} in shop-prod to #1` });
  await confirm.click();
  await expect(page.getByRole("alert")).toContainText("has changed since the preview");
  await expect(page.getByRole("region", { name: "Preview" })).toContainText("MODE");
  expect(await image()).toContain("broken");

  await confirm.click();
  await expect(page.getByText("Done", { exact: true })).toBeVisible();
  await expect(page.getByText("It is healthy, with 1 of 1 replicas ready")).toBeVisible();
  expect(await image()).toBe("registry.example.com/web:1.0");
  expect(await fieldOf("tapp", name, ".status.rollbacks[0].triggeredBy")).toBe("bob");
});

test("a Secret that is changed, compared and restored shows no value", async ({ visitAs }) => {
  const { page, go } = await visitAs("ada");
  const before = await fieldOf("tapp", "reporting", ".status.history.generation");
  await kubectl(`-n data-prod patch secret reporting -p '{"stringData":{"API_TOKEN":"example-token-of-${unique("rotation")}"}}'`);
  await go("/applications/reporting");
  await page.getByRole("link", { name: `Compare with #${before}` }).click();
  await expect(page.getByText("The values of Secrets are not compared")).toBeVisible();
  await page.getByRole("button", { name: `Roll back to #${before}` }).click();
  await page.getByLabel("Restore Secrets too").check();
  await expect(page.getByRole("region", { name: "Preview" })).toContainText("API_TOKEN");
  // The fixture fails the test if any answer has had a value.
  const manifests = await page.evaluate(async (generation) => {
    const headers = { "X-Console-Key": localStorage.getItem("consoleKey") ?? "" };
    return (await fetch(`/api/v1/snapshots/reporting/manifest?generation=${generation}`, { headers })).text();
  }, before);
  expect(manifests).toContain("API_TOKEN");
});

test("an operator resumes what a rollback holds, and a viewer is told why they cannot", async ({ visitAs }) => {
  const vera = await visitAs("vera");
  await vera.go("/applications/search-api");
  await expect(vera.page.getByRole("button", { name: "Resume" })).toHaveAccessibleDescription(
    /You need the role telark-operator/,
  );

  const { page, go } = await visitAs("bob");
  await go("/applications/search-api");
  await page.getByRole("button", { name: "Resume" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Resume" }).click();
  await expect(vera.page.getByText("Held from GitOps")).toHaveCount(0);
});

test("filters live in the URL", async ({ visitAs }) => {
  const { page, go } = await visitAs("vera");
  const names = page.getByRole("table", { name: "Applications" }).getByRole("link");
  await go("/applications");
  await page.getByLabel("Protection").selectOption("Frozen");
  await page.getByLabel("Namespace").fill("payments-prod");
  await page.getByLabel("Search").fill("CHECK");
  await expect(names).toHaveText(["checkout", "fraud-check"]);
  await expect(page).toHaveURL(/q=CHECK/);
  await page.reload();
  await expect(names).toHaveText(["checkout", "fraud-check"]);
  await names.first().click();
  await page.goBack();
  await expect(page.getByLabel("Search")).toHaveValue("CHECK");
  await page.getByRole("link", { name: "Applications", exact: true }).click();
  await expect(page.getByLabel("Search")).toHaveValue("");
  await expect(names.filter({ hasText: "storefront" })).toHaveCount(1);
});

test("an insight is dismissed and reopened with the keyboard alone", async ({ visitAs }) => {
  const { page, go } = await visitAs("bob");
  const tabTo = async (name: string) => {
    const reached = () => page.evaluate(() => document.activeElement?.textContent.trim());
    for (let presses = 0; presses < 40 && (await reached()) !== name; presses++) await page.keyboard.press("Tab");
    expect(await reached()).toBe(name);
  };
  const triage = async (action: string) => {
    await expect(page.getByText("Remedy and triage")).toBeVisible();
    await tabTo("Remedy and triage");
    await page.keyboard.press("Enter");
    await expect(page.getByRole("button", { name: action })).toBeEnabled();
    await tabTo(action);
    await page.keyboard.press("Enter");
    await expect(page.getByRole("dialog")).toBeVisible();
    await tabTo(action);
    await page.keyboard.press("Enter");
    await expect(page.getByText("No insight matches")).toBeVisible();
  };
  await go("/insights?q=indexer+mutable-tag");
  await triage("Dismiss");
  await go("/insights?q=indexer+mutable-tag&state=dismissed");
  await expect(page.getByText("Dismissed by bob")).toBeVisible();
  await triage("Reopen");
});
