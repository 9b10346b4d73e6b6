// Package controller runs Telark's controllers. They use only v1alpha1, so they work while the
// aggregated API server is down.
package controller

import (
	"context"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/controller/olm"
	"github.com/telark/apiserver/internal/evidence/journalstore"
	"github.com/telark/apiserver/internal/evidence/report"
	"github.com/telark/apiserver/internal/freeze/policy"
	gitopsclient "github.com/telark/apiserver/internal/gitops/client"
	"github.com/telark/apiserver/internal/history/snapshotstore"
	"github.com/telark/apiserver/internal/platform/certs"
	"github.com/telark/apiserver/internal/platform/manager"
	"github.com/telark/apiserver/internal/platform/timetext"
	"github.com/telark/apiserver/internal/platform/version"
)

type options struct {
	manager.Options
	observerAddress, eventsAddress string
	ollamaAddress                  string
	approvalSelector               string
	engine, kyvernoNamespace       string
	operators                      []string
	olmSetup                       string
	retention, reportRetention     time.Duration
	sweepInterval                  time.Duration
	snapshotBudget                 resource.QuantityValue
	snapshots                      snapshotstore.Options
	journal                        journalstore.Options
	journalRetention               string
	journalBudget                  resource.QuantityValue
	routes                         []string
	consoleURL                     string
	certificates                   certs.Options
	tools                          gitopsclient.Tools
}

// NewCommand returns the command that runs the controllers until its context ends.
func NewCommand() *cobra.Command {
	o := options{
		snapshotBudget: resource.QuantityValue{Quantity: resource.MustParse("256Mi")},
		journalBudget:  resource.QuantityValue{Quantity: resource.MustParse("128Mi")},
	}
	cmd := &cobra.Command{
		Use:   "controllers",
		Short: "Telark's controllers",
		Long: `Turns the protection plans that are in force into admission policies, discovers applications,
records each change to them with its author and a snapshot, and rolls them back.
The telark chart runs it.`,
		Version:      version.String(),
		Args:         cobra.NoArgs,
		SilenceUsage: true,
		PreRunE:      func(cmd *cobra.Command, _ []string) error { return o.completeOLMInstall(cmd.Context()) },
		RunE:         func(cmd *cobra.Command, _ []string) error { return o.run(cmd.Context()) },
	}
	flags := cmd.Flags()
	o.BindFlags(flags)
	flags.StringVar(&o.observerAddress, "observer-addr", ":9443", "Where to serve the webhook that sees who writes what.")
	flags.StringVar(&o.approvalSelector, "approval-namespace-selector", "telark.io/approval=required",
		"A plan that covers a namespace with these labels needs approval. Empty selects none.")
	flags.StringVar(&o.engine, "engine", string(policy.Native), "What applies the admission policies: native or kyverno.")
	flags.StringVar(&o.kyvernoNamespace, "kyverno-namespace", "kyverno", "The namespace of Kyverno's settings.")
	flags.StringArrayVar(&o.operators, "exempt-operator", nil,
		"USER=RESOURCE[,RESOURCE...]: let an operator write resources, each as resource[.group][/subresource|:name], during a freeze. May be repeated.")
	flags.DurationVar(&o.retention, "application-retention", 7*24*time.Hour, "How long an application and its snapshots are kept after its last workload has gone.")
	flags.DurationVar(&o.reportRetention, "report-retention", report.DefaultRetention, "How long a plan's reports are served after it has been deleted.")
	flags.StringVar(&o.journalRetention, "journal-retention", timetext.FormatDuration(report.DefaultRetention), "How long the journal keeps an entry.")
	flags.Var(&o.journalBudget, "journal-budget", "How much the journal's segments may take.")
	flags.StringArrayVar(&o.routes, "notify", nil, "A notification route, as JSON. May be repeated.")
	flags.StringVar(&o.consoleURL, "console-url", "", "The URL of the shared console, to which notifications link.")
	flags.StringVar(&o.eventsAddress, "events-addr", "", "The URL of Flux's notification-controller, to which Events are posted too.")
	flags.StringVar(&o.ollamaAddress, "ollama-addr", "", "The URL of an Ollama server, whose model may reword incidents and changes.")
	flags.DurationVar(&o.sweepInterval, "snapshot-sweep-interval", time.Hour,
		"How often snapshots that no application lists are looked for. One is kept at least this long, which leaves room for restoring a backup.")
	flags.Var(&o.snapshotBudget, "snapshot-budget", "How much the snapshots of all applications may take.")
	flags.StringArrayVar(&o.tools.FluxUsers, "flux-user", nil, "A user that Flux applies as. May be repeated.")
	flags.StringVar(&o.tools.FluxDefaultAccount, "flux-default-service-account", "", "The --default-service-account of Flux's controllers, if they have one.")
	flags.StringArrayVar(&o.tools.ArgoCDUsers, "argocd-user", nil, "A user that Argo CD applies as. May be repeated.")
	flags.StringVar(&o.tools.ArgoCDNamespace, "argocd-namespace", "argocd", "The namespace of Argo CD's Applications.")
	flags.BoolVar(&o.tools.PatchFlux, "flux-allow-patch", false, "Watch HelmReleases, to request a reconcile after a freeze.")
	flags.BoolVar(&o.tools.PatchArgoCD, "argocd-allow-patch", false, "Watch Argo CD's Applications, to request a reconcile after a freeze.")
	flags.StringVar(&o.olmSetup, "olm-setup", "", "A ConfigMap with the objects that an OLM bundle cannot carry, to apply at start. Only the bundle passes it.")
	o.certificates.BindFlags(flags)
	o.snapshots.BindFlags(flags)
	o.journal.BindFlags(flags)
	return cmd
}

func (o *options) completeOLMInstall(ctx context.Context) error {
	if o.olmSetup == "" {
		return nil
	}
	config, err := o.Config()
	if err != nil {
		return err
	}
	live, err := client.New(config, client.Options{})
	if err != nil {
		return err
	}
	return olm.Setup{Namespace: o.Namespace, ConfigMap: o.olmSetup, Deployment: name, Owner: policyOwner}.Apply(ctx, live)
}
