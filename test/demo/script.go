package main

const release = "--as alice -n shop set image deploy/frontend server=frontend:v2"

var script = []step{
	{say: "A shop, and two users: alice deploys it, and both she and bob may approve plans.", kubectl: "apply -f shop.yaml -f people.yaml", shows: "frontend created"},
	{kubectl: "-n shop wait deploy/frontend --for=condition=Available"},
	{say: "Telark has found the application, with no label added for it.", kubectl: "get tapp -n telark", shows: "frontend +healthy", settles: true},
	{say: "A change is classified and attributed.", kubectl: `--as alice -n shop patch configmap frontend -p '{"data":{"BANNER":"Sale"}}'`},
	{kubectl: "get tapp -n telark -o wide", shows: "config +alice .* key BANNER changed", settles: true},
	{say: "Each generation has a snapshot.", kubectl: "get tapp frontend -n telark --subresource=snapshots", shows: "snap-2-"},

	{say: "alice writes a freeze. It is for Production, so it waits.", kubectl: "--as alice create -f plan.yaml", shows: "created"},
	{kubectl: "get tplan -n telark", shows: "pending_approval", settles: true},
	{say: "She is an approver, but not of her own plan.", kubectl: "telark approve holiday --as alice", refused: true, shows: "own change"},
	{say: "bob reads it, and approves it.", kubectl: "telark approve holiday --as bob --comment agreed", shows: "block-all"},
	{say: "A freeze can also recur.", kubectl: "--as alice create -f weekends.yaml", shows: "created"},
	{kubectl: "wait tplan weekends -n telark --for=condition=Ready"},
	{kubectl: "telark calendar", shows: "holiday +.*█"},
	{say: "Now the cluster itself refuses a release.", kubectl: release, refused: true, shows: `plan "holiday".*block-all.*until`},
	{say: "Applying what is already there passes, so GitOps tools stay in sync.", kubectl: "apply -f shop.yaml --selector app=frontend", shows: "frontend unchanged"},
	{say: "In an emergency bob lets her through, for a while and on the record.", kubectl: "telark except holiday --as bob --for-user alice --duration 30m --reason 'wrong price'"},
	{kubectl: `--as alice -n shop patch configmap frontend -p '{"data":{"BANNER":"Sale, 20% off"}}'`, shows: "patched"},
	{kubectl: "telark violations holiday", shows: "(?s)refused.*excepted", settles: true},
	{kubectl: "telark history frontend", shows: `3 .* config .*alice`, settles: true},
	{say: "An edit does not lift the freeze.", kubectl: `--as alice patch tplan holiday -n telark --type=merge -p '{"spec":{"mode":"audit"}}'`, shows: "needs approval"},
	{kubectl: "get tplan -n telark", shows: "active +enforce .* EditPending", settles: true},
	{say: "Nor does deleting the plan.", kubectl: "--as alice delete tplan holiday -n telark", refused: true, shows: "cannot be deleted"},
	{
		say:     "Nor does a cluster admin's write to the CRD behind the API server.",
		kubectl: `patch protectionplans.v1alpha1.telark.io holiday -n telark --subresource=status --type=merge -p '{"status":{"phase":"canceled"}}'`,
		refused: true, shows: "written only by Telark",
	},

	{say: "An approver can end it, on the record.", kubectl: "telark cancel holiday --as bob --reason 'the rush is over'"},
	{say: "The next release is a bad one: its pods never become ready.", kubectl: "--as alice -n shop set image deploy/frontend server=frontend:broken", shows: "image updated"},
	{kubectl: "get tapp -n telark -o wide", shows: "deployment +alice .* to frontend:broken", settles: true},
	{say: "A rollback shows what it will do, and does it.", kubectl: "telark rollback frontend --as alice --to 3 --reason 'bad release' --yes", shows: "frontend:v1"},
	{say: "The rollback is in the history too, and can itself be rolled back.", kubectl: "get tapp -n telark -o wide", shows: "healthy .* alice .* from frontend:broken to frontend:v1", settles: true},
	{say: "The freeze left a report for the auditor, as a page of its own.", kubectl: "telark report holiday -o html", shows: "wrong price", long: true},
	{say: "And as text.", kubectl: "telark report holiday", shows: "(?s)bob.*wrong price.*block-all"},
}
