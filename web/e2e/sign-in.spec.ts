import { generateKeyPairSync, sign } from "node:crypto";
import type { Page } from "@playwright/test";
import { button, expect, fieldOf, kubectl, test, unique } from "./fixtures";
import { inspect, sizes } from "./inspect";
import { request } from "./plans";

async function newUser(role: string): Promise<string> {
  const name = unique("dana");
  const user = { apiVersion: "telark.io/v1beta1", kind: "User", metadata: { name }, spec: { username: name, roleRefs: [role] } };
  await kubectl("create -n telark -f -", JSON.stringify(user));
  return name;
}

async function enrol(page: Page, link: string) {
  await page.goto(link);
  await button(page, "Create the passkey").click();
  await button(page, "Sign in with it").click();
  await expect(page.getByRole("heading", { name: "Home" })).toBeVisible();
}

const invite = async (user: string) => (await kubectl(`telark invite ${user}`)).trim();

test("a manager enrols on a phone, follows a link, signs in with the passkey, and approves", async ({ visitShared }) => {
  const [user, plan] = [await newUser("release-manager"), await request("by-passkey")];
  const { page, go } = await visitShared({ viewport: sizes.phone });
  const link = await invite(user);
  await page.goto(link);
  await expect(page.getByText(`This invitation is for ${user}`)).toBeVisible();
  await inspect(page, "enrol");
  await button(page, "Create the passkey").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Your passkey is ready");
  await page.reload();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("This link does not work");
  await inspect(page, "enrol-used");

  await go(`/plans/${plan}`);
  await expect(button(page, "Sign in with Example ID")).toBeVisible();
  await inspect(page, "sign-in");
  await button(page, "Sign in with a passkey").click();
  await button(page, "Approve").click();
  await expect(page.getByText("Frozen", { exact: true })).toBeVisible();
  expect(await fieldOf("tplan", plan, ".status.approval.approvedBy")).toBe(`telark:${user}`);
  expect(await page.evaluate(() => document.cookie + JSON.stringify([localStorage, sessionStorage]))).toBe("[{},{}]");

  await go("/account");
  await expect(page.getByText("This browser")).toBeVisible();
  await inspect(page, "account");
  await kubectl(`patch tuser ${user} -n telark --type=merge -p '{"spec":{"status":{"phase":"suspended"}}}'`);
  await button(page, "Sign in with a passkey").click();
  await expect(page.getByRole("alert")).toContainText("That did not sign you in");
  await inspect(page, "sign-in-refused");
});

test("the company's issuer signs in an approver, who cannot approve what she wrote with kubectl", async ({ visitShared }) => {
  const [hers, theirs] = [await request("hers"), await request("theirs", {}, "alice")];
  const { page, go } = await visitShared();
  await go(`/plans/${hers}`);
  await button(page, "Sign in with Example ID").click();
  await expect(button(page, "Approve")).toHaveAccessibleDescription(/own change/);
  await go(`/plans/${theirs}`);
  await button(page, "Approve").click();
  await expect.poll(() => fieldOf("tplan", theirs, ".status.approval.approvedBy")).toBe("telark:carol");
  await go("/settings");
  await expect(page.getByRole("region", { name: "You" })).toContainText("Auditor");

  await go("/auth/oidc/callback?code=a&state=b");
  await expect(page.getByRole("alert")).toContainText("did not begin in this tab");
});

test("signing out drops the drafts, and shows the sign-in screen once", async ({ visitShared }) => {
  const { page, go } = await visitShared();
  await go("/account");
  await button(page, "Sign in with Example ID").click();
  await expect(button(page, "Sign out")).toBeVisible();
  await page.evaluate(() => sessionStorage.setItem("draft", "hers"));
  // The event stream can tell the page that the session is over before this answer does.
  const door = page.getByRole("heading", { name: "Sign in to Telark" });
  await page.route("**/auth/logout", async (route) => {
    const response = await route.fetch();
    await door.waitFor();
    await route.fulfill({ response });
  });
  let loads = 0;
  page.on("load", () => loads++);

  await button(page, "Sign out").click();
  await page.waitForURL((url) => url.pathname === "/");
  await expect(door).toBeVisible();
  expect(loads, "a page load loses what the next person has clicked").toBe(0);
  expect(await page.evaluate(() => sessionStorage.length)).toBe(0);
  await inspect(page, "sign-in");
  await page.goBack();
  await expect(door).toBeVisible();
});

test("Google's answer signs a person in, if it is for this tab", async ({ visitShared }) => {
  const user = await newUser("auditor");
  const { publicKey, privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  await kubectl(`patch tuser ${user} -n telark --type=merge -p '{"spec":{"email":"${user}@example.com"}}'`);
  const admin = await visitShared();
  await enrol(admin.page, await invite("ada"));
  await admin.go("/settings");
  await admin.page.getByLabel("Enabled").check();
  await admin.page.getByLabel("Client ID").fill("our-client");
  await admin.page
    .getByLabel("Google's keys", { exact: true })
    .fill(JSON.stringify({ keys: [publicKey.export({ format: "jwk" })] }));
  await button(admin.page, "Save").click();
  await expect(admin.page.getByText("Saved the settings")).toBeVisible();

  // The browser's request for Google's page is answered here, and never leaves the machine.
  const { page, go } = await visitShared();
  let forged = true;
  await page.route("https://accounts.google.com/**", (route) => {
    const {
      client_id: aud,
      nonce,
      state = "",
      redirect_uri: back = "",
    } = Object.fromEntries(new URL(route.request().url()).searchParams);
    const claims = {
      iss: "https://accounts.google.com",
      aud,
      nonce,
      sub: user,
      exp: 4e9,
      email: `${user}@example.com`,
      email_verified: true,
    };
    const signed = [{ alg: "RS256" }, claims].map((part) => Buffer.from(JSON.stringify(part)).toString("base64url")).join(".");
    const token = `${signed}.${sign("sha256", Buffer.from(signed), privateKey).toString("base64url")}`;
    return route.fulfill({ status: 302, headers: { location: `${back}#id_token=${token}&state=${forged ? "another" : state}` } });
  });
  await go("/calendar");
  await button(page, "Sign in with Google").click();
  await expect(page.getByRole("alert")).toContainText("did not begin in this tab");
  expect(page.url()).not.toContain("id_token");
  forged = false;
  await go("/calendar");
  await button(page, "Sign in with Google").click();
  await expect(page.getByRole("heading", { name: "Calendar" })).toBeVisible();
  await expect(page.getByText(`Signed in as ${user}`)).toBeVisible();
  await kubectl(`patch tcfg default -n telark --type=merge -p '{"spec":{"oidc":null}}'`);
  await kubectl("delete secret telark-oidc-trust-secret -n telark");
});

test("an admin invites someone, who manages their passkeys and is signed out from afar", async ({ visitShared }) => {
  const user = await newUser("auditor");
  const [admin, { page, go, swapDevice }] = [await visitShared(), await visitShared()];
  await enrol(admin.page, await invite("ada@example.com"));
  await admin.go(`/access?q=${user}&open=${user}`);
  await admin.page.getByRole("link", { name: "Invitation, passkeys and sessions" }).click();
  await button(admin.page, "Create a link").click();
  await enrol(page, await admin.page.locator("pre").innerText());

  await go("/account");
  await page.getByLabel("Full name").fill("Dana <b>Doe</b>");
  await button(page, "Save").click();
  await button(page, "Add a passkey").click();
  await page.getByRole("dialog").getByLabel("Name").fill("Clé USB");
  await button(page, "Create the passkey").click();
  await expect(page.getByRole("alert")).toContainText("already has a passkey");
  await swapDevice();
  await button(page, "Create the passkey").click();
  await page.getByRole("row", { name: "Clé USB" }).getByRole("button", { name: "Rename" }).click();
  await page.getByRole("dialog").getByLabel("Name").fill("Spare");
  await page.getByRole("dialog").getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("row", { name: "Spare" })).toContainText("Never");
  await inspect(page, "account");
  await page.getByRole("row", { name: "Spare" }).getByRole("button", { name: "Remove" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Remove" }).click();
  await expect(page.getByRole("row", { name: "Spare" })).toHaveCount(0);

  await expect(admin.page.getByRole("region", { name: "Profile" })).toContainText("Dana <b>Doe</b>");
  await inspect(admin.page, "account-of-another");
  await button(admin.page, "End").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Sign in to Telark");
});
