package main

import "github.com/telark/apiserver/test/internal/play"

const release = "--as alice -n shop set image deploy/frontend server=frontend:v2"

var script = []play.Step{
	{Say: "A shop, and two users: alice deploys it, and both she and bob may approve plans.", Kubectl: "apply -f shop.yaml -f people.yaml", Shows: "frontend created"},
	{Kubectl: "-n shop wait deploy/frontend --for=condition=Available"},
	{Say: "Telark has found the application, with no label added for it.", Kubectl: "get tapp -n telark", Shows: "frontend +healthy", Settles: true},
	{Say: "A change is classified and attributed.", Kubectl: `--as alice -n shop patch configmap frontend -p '{"data":{"BANNER":"Sale"}}'`},
	{Kubectl: "get tapp -n telark -o wide", Shows: "config +alice .* key BANNER changed", Settles: true},
	{Say: "Each generation has a snapshot.", Kubectl: "get tapp frontend -n telark --subresource=snapshots", Shows: "snap-2-"},

	{Say: "alice writes a freeze. It is for Production, so it waits.", Kubectl: "--as alice create -f plan.yaml", Shows: "created"},
	{Kubectl: "get tplan -n telark", Shows: "pending_approval", Settles: true},
	{Say: "She is an approver, but not of her own plan.", Kubectl: "telark approve holiday --as alice", Refused: true, Shows: "own change"},
	{Say: "bob reads it, and approves it.", Kubectl: "telark approve holiday --as bob --comment agreed", Shows: "block-all"},
	{Say: "A freeze can also recur.", Kubectl: "--as alice create -f weekends.yaml", Shows: "created"},
	{Kubectl: "wait tplan weekends -n telark --for=condition=Ready"},
	{Kubectl: "telark calendar", Shows: "holiday +.*█"},
	{Say: "Now the cluster itself refuses a release.", Kubectl: release, Refused: true, Shows: `plan "holiday".*block-all.*until`},
	{Say: "Applying what is already there passes, so GitOps tools stay in sync.", Kubectl: "apply -f shop.yaml --selector app=frontend", Shows: "frontend unchanged"},
	{Say: "In an emergency bob lets her through, for a while and on the record.", Kubectl: "telark except holiday --as bob --for-user alice --duration 30m --reason 'wrong price'"},
	{Kubectl: `--as alice -n shop patch configmap frontend -p '{"data":{"BANNER":"Sale, 20% off"}}'`, Shows: "patched"},
	{Kubectl: "telark violations holiday", Shows: "(?s)refused.*excepted", Settles: true},
	{Kubectl: "telark history frontend", Shows: `3 .* config .*alice`, Settles: true},
	{Say: "An edit does not lift the freeze.", Kubectl: `--as alice patch tplan holiday -n telark --type=merge -p '{"spec":{"mode":"audit"}}'`, Shows: "needs approval"},
	{Kubectl: "get tplan -n telark", Shows: "active +enforce .* EditPending", Settles: true},
	{Say: "Nor does deleting the plan.", Kubectl: "--as alice delete tplan holiday -n telark", Refused: true, Shows: "cannot be deleted"},
	{
		Say:     "Nor does a cluster admin's write to the CRD behind the API server.",
		Kubectl: `patch protectionplans.v1alpha1.telark.io holiday -n telark --subresource=status --type=merge -p '{"status":{"phase":"canceled"}}'`,
		Refused: true, Shows: "written only by Telark",
	},

	{Say: "An approver can end it, on the record.", Kubectl: "telark cancel holiday --as bob --reason 'the rush is over'"},
	{Say: "The next release is a bad one: its pods never become ready.", Kubectl: "--as alice -n shop set image deploy/frontend server=frontend:broken", Shows: "image updated"},
	{Kubectl: "get tapp -n telark -o wide", Shows: "deployment +alice .* to frontend:broken", Settles: true},
	{Say: "Whoever is on call asks why, and learns which change did it.", Kubectl: "telark why frontend", Shows: "(?s)alice.*kubectl telark rollback", Settles: true},
	{Say: "A rollback shows what it will do, and does it.", Kubectl: "telark rollback frontend --as alice --to 3 --reason 'bad release' --yes", Shows: "frontend:v1"},
	{Say: "The rollback is in the history too, and can itself be rolled back.", Kubectl: "get tapp -n telark -o wide", Shows: "healthy .* alice .* from frontend:broken to frontend:v1", Settles: true},

	{Say: "The freeze left a report: who approved it, who was let through, and what it refused.", Kubectl: "telark report holiday", Shows: "(?s)bob.*wrong price.*block-all"},
	{Say: "It is also a page of its own.", Kubectl: "telark report holiday -o html", Shows: "wrong price", Long: true},
	{Say: "The auditor gets a signed archive of the whole period.", Kubectl: "telark evidence --from 2026-01-01 --file $SANDBOX/evidence.zip"},
	{Say: "With the public key, they check it without a cluster.", Kubectl: "telark evidence --public-key", Saves: "telark.pub"},
	{Kubectl: "telark verify $SANDBOX/evidence.zip --key $SANDBOX/telark.pub", Shows: "verified"},
}
