import { useMutation } from "@tanstack/react-query";
import { LogOut } from "lucide-react";
import { useLocation } from "wouter";
import { answerOf, api, signedOut, useApi } from "../../api/client";
import { allowed } from "../../api/usePermissions";
import { Actions } from "../../ui/Actions";
import { Refusal } from "../../ui/Form";
import { Page } from "../../ui/Layout";
import { Loaded } from "../../ui/States";
import { Invite } from "./Invite";
import { Passkeys } from "./Passkeys";
import { Profile } from "./Profile";
import { Sessions } from "./Sessions";

/** It loads no page, because the event stream may have brought up the sign-in screen already. Signing in loads one. */
function useSignOut() {
  const [, navigate] = useLocation();
  return useMutation({
    mutationFn: () => answerOf(api.POST("/auth/logout")),
    onSuccess: () => {
      sessionStorage.clear(); // Drafts are not for the next person.
      signedOut.update(() => true);
      navigate("/");
    },
  });
}

/** How a person signs in. The id ~ is oneself. */
export function AccountPage({ id }: { id: string }) {
  const own = id === "~";
  const signOut = useSignOut();
  return (
    <Page
      title={own ? "Your account" : `How ${id} signs in`}
      back={own ? undefined : { href: "/access", label: "Access" }}
      actions={
        <Actions actions={[own && { label: "Sign out", icon: LogOut, permission: allowed, run: () => signOut.mutate() }]} />
      }
    >
      <Refusal error={signOut.error} />
      {!own && <Invite id={id} />}
      <Loaded query={useApi("get", "/auth/users/{id}/account", { params: { path: { id } } })}>
        {(account) => (
          <>
            <Profile id={id} account={account} />
            <Passkeys id={id} account={account} />
            <Sessions id={id} account={account} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
