// Package apiserver runs Telark's aggregated API server: options, then config, then server.
package apiserver

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apiserver/pkg/admission/plugin/namespace/lifecycle"
	mutatingpolicy "k8s.io/apiserver/pkg/admission/plugin/policy/mutating"
	validatingpolicy "k8s.io/apiserver/pkg/admission/plugin/policy/validating"
	genericapiserver "k8s.io/apiserver/pkg/server"
	genericoptions "k8s.io/apiserver/pkg/server/options"
	"k8s.io/apiserver/pkg/util/compatibility"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/telark/apiserver/internal/evidence/journalstore"
	"github.com/telark/apiserver/internal/evidence/report"
	"github.com/telark/apiserver/internal/freeze/exception"
	"github.com/telark/apiserver/internal/history/snapshotstore"
	"github.com/telark/apiserver/internal/platform/certs"
	"github.com/telark/apiserver/internal/platform/garbage"
	"github.com/telark/apiserver/internal/platform/version"
	"github.com/telark/apiserver/pkg/registry"
)

type options struct {
	generic           *genericoptions.RecommendedOptions
	registry          registry.Config
	certificates      certs.Options
	console           consoleOptions
	authorizationMode string
}

// NewCommand returns the command that runs the server until its context ends.
func NewCommand() *cobra.Command {
	o := newOptions()
	cmd := &cobra.Command{
		Use:   "apiserver",
		Short: "Telark's aggregated API server",
		Long: `Serves telark.io/v1beta1 in front of Telark's CRDs. It validates, records who wrote what, and
takes decisions such as approvals. It has no storage of its own. The telark chart runs it.`,
		Version:      version.String(),
		Args:         cobra.NoArgs,
		SilenceUsage: true,
		RunE:         func(cmd *cobra.Command, _ []string) error { return o.run(cmd.Context()) },
	}
	flags := cmd.Flags()
	o.generic.AddFlags(flags)
	flags.StringVar(&o.registry.Namespace, "namespace", "telark", "The release namespace, where Telark's objects live.")
	flags.StringVar(&o.registry.ApprovalNamespaceSelector, "approval-namespace-selector", "telark.io/approval=required",
		"A plan that covers a namespace with these labels needs approval. Empty selects none.")
	flags.DurationVar(&o.registry.MaxExceptionDuration, "max-exception-duration", exception.DefaultDuration, "How long an exception to a plan may last.")
	flags.StringVar(&o.authorizationMode, "authorization-mode", "rbac", "rbac, or roles to have a request need the caller's Telark roles too.")
	flags.BoolVar(&o.registry.Authorization.PerNamespace, "authorize-per-namespace", false,
		"Have a request need its right in each namespace that its plan or application touches, too.")
	flags.StringArrayVar(&o.registry.Authorization.BootstrapAdmins, "bootstrap-admin", nil, "A user who is an admin whatever their roles. May be repeated.")
	flags.StringArrayVar(&o.registry.Authorization.SyncUsers, "sync-user", nil, "A GitOps tool's user, to whom roles do not apply. May be repeated.")
	(*snapshotstore.Options)(&o.registry.Snapshots).BindFlags(flags)
	(*journalstore.Options)(&o.registry.Journal).BindFlags(flags)
	flags.DurationVar(&o.registry.ReportRetention, "report-retention", report.DefaultRetention, "How long a plan's reports are served after it has been deleted.")
	o.certificates.BindFlags(flags)
	o.console.bindFlags(flags)
	return cmd
}

func newOptions() *options {
	generic := genericoptions.NewRecommendedOptions("", nil)
	generic.Etcd = nil
	generic.SecureServing.BindPort = 8443
	generic.SecureServing.ServerCert.CertDirectory = ""
	generic.Features.EnableProfiling = false
	generic.Admission.DisablePlugins = []string{
		// This plugin never becomes ready on a cluster that does not serve MutatingAdmissionPolicy.
		mutatingpolicy.PluginName,
		// This plugin starts informers for the params of every policy in the cluster, which Telark may not read.
		validatingpolicy.PluginName,
		// kube-apiserver runs this plugin on the forwarded write.
		// Here it would hide Telark's error that names the release namespace.
		lifecycle.PluginName,
	}
	return &options{generic: generic}
}

func (o *options) run(ctx context.Context) error {
	if o.registry.Authorization.Roles = o.authorizationMode == "roles"; !o.registry.Authorization.Roles && o.authorizationMode != "rbac" {
		return fmt.Errorf("--authorization-mode must be rbac or roles, not %q", o.authorizationMode)
	}
	leaveHeadroom()
	garbage.CollectSooner()
	kubeconfig := o.generic.CoreAPI.CoreAPIKubeconfigPath
	for _, path := range []*string{&o.generic.Authentication.RemoteKubeConfigFile, &o.generic.Authorization.RemoteKubeConfigFile} {
		if *path == "" {
			*path = kubeconfig
		}
	}
	if err := errors.Join(o.generic.Validate()...); err != nil {
		return err
	}
	var err error
	if o.registry.Backend, err = clientcmd.BuildConfigFromFlags("", kubeconfig); err != nil {
		return fmt.Errorf("finding the cluster; outside one, pass --kubeconfig: %w", err)
	}
	core, err := corev1client.NewForConfig(o.registry.Backend)
	if err != nil {
		return err
	}
	secrets := core.Secrets(o.registry.Namespace)
	if o.registry.Console, err = o.console.config(ctx, secrets); err != nil {
		return err
	}
	if o.generic.SecureServing.ServerCert.CertKey.CertFile == "" {
		if o.generic.SecureServing.ServerCert.GeneratedCert, err = o.startCertificate(ctx, secrets); err != nil {
			return err
		}
	}

	config := genericapiserver.NewRecommendedConfig(discoveryCodecs())
	config.EffectiveVersion = compatibility.DefaultBuildEffectiveVersion()
	// Without this, open watches delay the server's shutdown by a minute.
	config.ShutdownWatchTerminationGracePeriod = 2 * time.Second
	if err := o.generic.ApplyTo(config); err != nil {
		return err
	}
	awaitProxyCA(&config.Authentication)
	server, err := registry.New(config, o.registry)
	if err != nil {
		return err
	}
	return server.PrepareRun().RunWithContext(ctx)
}

// discoveryCodecs encodes the responses that belong to no API group: discovery and errors.
func discoveryCodecs() serializer.CodecFactory {
	scheme, core := runtime.NewScheme(), schema.GroupVersion{Version: "v1"}
	metav1.AddToGroupVersion(scheme, core)
	return serializer.NewCodecFactory(scheme)
}
