package controller

import (
	"context"
	"errors"
	"fmt"
	"time"

	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/utils/clock"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/controller/announce"
	"github.com/telark/apiserver/internal/controller/appcache"
	"github.com/telark/apiserver/internal/controller/cleanup"
	"github.com/telark/apiserver/internal/controller/config"
	"github.com/telark/apiserver/internal/controller/discovery"
	"github.com/telark/apiserver/internal/controller/gauges"
	"github.com/telark/apiserver/internal/controller/journaling"
	"github.com/telark/apiserver/internal/controller/notify"
	"github.com/telark/apiserver/internal/controller/observer"
	"github.com/telark/apiserver/internal/controller/plan"
	"github.com/telark/apiserver/internal/controller/podwatch"
	"github.com/telark/apiserver/internal/controller/reword"
	"github.com/telark/apiserver/internal/controller/rollback"
	"github.com/telark/apiserver/internal/controller/wake"
	"github.com/telark/apiserver/internal/evidence/journalstore"
	"github.com/telark/apiserver/internal/evidence/report"
	"github.com/telark/apiserver/internal/freeze/enforcement"
	"github.com/telark/apiserver/internal/freeze/hazard"
	"github.com/telark/apiserver/internal/freeze/policy"
	"github.com/telark/apiserver/internal/freeze/scopelookup"
	"github.com/telark/apiserver/internal/freeze/verdict"
	gitopsclient "github.com/telark/apiserver/internal/gitops/client"
	"github.com/telark/apiserver/internal/history/authorlog"
	"github.com/telark/apiserver/internal/history/snapshotstore"
	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/internal/platform/certs"
	"github.com/telark/apiserver/internal/platform/garbage"
	"github.com/telark/apiserver/internal/platform/manager"
	"github.com/telark/apiserver/internal/platform/timetext"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

const (
	// The chart creates the service account and the ClusterRole under these names.
	name        = "telark-controllers"
	policyOwner = "telark-policy-owner"

	fieldOwner = "telark"
)

func (o *options) run(ctx context.Context) error {
	garbage.CollectSooner()
	cached, err := cacheOptions(o.Namespace)
	if err != nil {
		return err
	}
	mgr, live, err := o.New(manager.Program{Lease: name, FieldOwner: fieldOwner, AddToScheme: v1alpha1.AddToScheme, Cache: cached, NewCache: appcache.New})
	if err != nil {
		return err
	}
	if err := o.setUp(ctx, mgr, live); err != nil {
		return err
	}
	return mgr.Start(ctx)
}

func (o *options) setUp(ctx context.Context, mgr ctrl.Manager, live client.Client) error {
	platform, platformErr := o.platform()
	selector, selectorErr := scopelookup.ParseApprovalSelector(o.approvalSelector)
	announcer, recorderErr := announce.New(mgr, name, o.eventsAddress)
	core, coreErr := corev1client.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	archive, archiveErr := snapshotstore.Open(live, o.Namespace, o.snapshots)
	policies, policiesErr := enforcement.NewInstaller(mgr, enforcement.Options{Engine: platform.Engine, KyvernoNamespace: o.kyvernoNamespace, Owner: policyOwner})
	journal, journalErr := journalstore.Open(live, o.Namespace, o.journal)
	o.tools.Client = live
	sources, sourcesErr := gitopsclient.NewWatcher(mgr, o.tools)
	if err := errors.Join(policiesErr, sourcesErr, platformErr, selectorErr, recorderErr, coreErr, archiveErr, journalErr); err != nil {
		return err
	}
	fingerprintKey, err := certs.SharedKey(ctx, core.Secrets(o.Namespace), "telark-fingerprint-key")
	if err != nil {
		return err
	}

	var (
		cached    = mgr.GetClient()
		heartbeat = journaling.NewHeartbeat(journal)
		settings  = scopelookup.Settings{Reader: cached, Namespace: o.Namespace}
		parser    = inventory.Parser{Key: fingerprintKey}
		pods      = podwatch.New(core)
		wallClock = clock.RealClock{}
		judge     = verdict.NewJudge(cached, o.Namespace, platform, wallClock)
		webhook   = &observer.Observer{
			Parser: parser, Judge: judge, Policies: policies, Mapper: mgr.GetRESTMapper(), Hidden: settings.HiddenNamespaces,
			Ledger: authorlog.NewWriter(cached, o.Namespace), Violations: report.NewRecorder(journal), Live: live,
		}
	)
	sources.Subscribe(journaling.FluxRefusals{Judge: judge, Recorder: webhook.Violations}.Record)
	return errors.Join(
		mgr.Add(sources),
		mgr.Add(pods),
		mgr.Add(gauges.State{Cache: cached, Clock: wallClock, SnapshotBudget: o.snapshotBudget.Value()}),
		plan.ForgetDeleted(ctx, mgr.GetCache()),
		webhook.Serve(ctx, mgr, o.observerAddress, &certs.Serving{
			Options: o.certificates, Secrets: core.Secrets(o.Namespace), Service: observer.Name, Namespace: o.Namespace,
		}),
		judge.Index(ctx, mgr.GetFieldIndexer()),
		observer.SetupNamespaceSelector(mgr),
		cleanup.Setup(mgr, wallClock),
		config.Setup(mgr, v1alpha1.ClusterExemptions{Operators: platform.Operators, ArgoCDUsers: platform.ArgoCD}),
		o.setUpJournal(mgr, journal, heartbeat),
		wake.Setup(mgr, policies, o.tools, sources),
		plan.Setup(mgr, plan.Options{
			Policies: policies, Platform: platform, Events: announcer, LastWatched: heartbeat.Before, Pods: pods, Clock: wallClock,
			Scopes:  scopelookup.Resolver{Reader: cached, Namespace: o.Namespace, ApprovalSelector: selector},
			Hazards: hazard.Inspector{Client: live, Namespace: o.Namespace},
		}),
		discovery.Setup(mgr, discovery.Options{
			Settings: settings, Retention: o.retention, SnapshotBudget: o.snapshotBudget.Value(), SweepInterval: o.sweepInterval,
			Parser: parser, Archive: archive, Judge: judge, Pods: pods, Tools: o.tools, Events: announcer, Clock: wallClock,
		}),
		reword.Setup(mgr, reword.Options{Address: o.ollamaAddress, Settings: settings, Clock: wallClock}),
		rollback.Setup(mgr, rollback.Options{
			Namespace: o.Namespace, Policies: policies, Platform: platform, Live: live, Parser: parser, Archive: archive,
			Judge: verdict.NewJudge(live, o.Namespace, platform, wallClock), Tools: o.tools, Events: announcer, Clock: wallClock,
		}),
	)
}

func (o *options) setUpJournal(mgr ctrl.Manager, store *journalstore.Store, heartbeat *journaling.Heartbeat) error {
	const century = 36_500 * 24 * time.Hour
	retention, err := timetext.ParseDuration(o.journalRetention, century)
	if err != nil {
		return fmt.Errorf("--journal-retention %w", err)
	}
	log := store.Log()
	notifier, err := notify.New(store, log, o.routes, o.consoleURL)
	if err != nil {
		return err
	}
	return errors.Join(mgr.Add(notifier), journaling.Setup(mgr, journaling.Options{
		Log: log, Reports: &report.Store{Journal: store, Retention: o.reportRetention}, Heartbeat: heartbeat,
		Retention: retention, Budget: o.journalBudget.Value(), Committed: notifier.Wake, Clock: clock.RealClock{},
	}))
}

func (o *options) platform() (policy.Platform, error) {
	platform := policy.Platform{Engine: policy.Engine(o.engine), Controller: policy.ControllerIn(o.Namespace), ArgoCD: o.tools.ArgoCDUsers}
	for _, text := range o.operators {
		operator, err := policy.ParseOperator(text)
		if err != nil {
			return platform, fmt.Errorf("--exempt-operator: %w", err)
		}
		platform.Operators = append(platform.Operators, operator)
	}
	return platform, nil
}
