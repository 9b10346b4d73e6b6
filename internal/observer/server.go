package observer

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"crypto/subtle"
	"crypto/tls"
	"crypto/x509/pkix"
	"encoding/hex"
	"net"
	"net/http"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/utils/ptr"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/telark/apiserver/internal/certs"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// Name is that of the chart's Service and MutatingWebhookConfiguration.
const Name = "telark-observer"

// Serve has every replica of a manager serve the observer, and keep its webhook pointing at it.
//
// kube-apiserver shows webhooks no client certificate unless it is configured to. So the path is a
// secret instead, which only those who may read webhook configurations can learn.
func (o *Observer) Serve(ctx context.Context, mgr ctrl.Manager, address, namespace string, authority certs.Pair) error {
	pair, err := authority.Issue(pkix.Name{CommonName: Name}, Name+"."+namespace+".svc")
	if err != nil {
		return err
	}
	certificate, err := tls.X509KeyPair(pair.Cert, pair.Key)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	// A replica that does not lead would otherwise start these informers during a request.
	for _, read := range []client.Object{&v1alpha1.ProtectionPlan{}, &v1alpha1.TelarkConfig{}} {
		if _, err := mgr.GetCache().GetInformer(ctx, read); err != nil {
			return err
		}
	}
	if err := mgr.AddReadyzCheck(Name, func(r *http.Request) error {
		_, err := o.Hidden(r.Context())
		return err
	}); err != nil {
		return err
	}
	mac := hmac.New(sha256.New, authority.Key)
	mac.Write([]byte(Name))
	path, webhook := "/observe/"+hex.EncodeToString(mac.Sum(nil)[:16]), &admission.Webhook{Handler: o}

	if err := mgr.Add(&manager.Server{
		Name:     Name,
		Listener: tls.NewListener(listener, &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12}),
		Server: &http.Server{ReadHeaderTimeout: 10 * time.Second, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if subtle.ConstantTimeCompare([]byte(r.URL.Path), []byte(path)) == 1 {
				webhook.ServeHTTP(w, r)
			} else {
				http.NotFound(w, r)
			}
		})},
	}); err != nil {
		return err
	}
	return ctrl.NewControllerManagedBy(mgr).For(&admissionv1.MutatingWebhookConfiguration{}).
		WithOptions(controller.Options{NeedLeaderElection: new(false)}).
		Complete(register(mgr.GetClient(), authority.Cert, path))
}

// register sets the two fields that the chart leaves out, and that GitOps tools therefore ignore.
func register(c client.Client, bundle []byte, path string) reconcile.Func {
	return func(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
		var configuration admissionv1.MutatingWebhookConfiguration
		if err := c.Get(ctx, request.NamespacedName, &configuration); err != nil {
			return ctrl.Result{}, client.IgnoreNotFound(err)
		}
		stale := false
		for i := range configuration.Webhooks {
			if target := &configuration.Webhooks[i].ClientConfig; target.Service != nil {
				stale = stale || !bytes.Equal(target.CABundle, bundle) || ptr.Deref(target.Service.Path, "") != path
				target.CABundle, target.Service.Path = bundle, &path
			}
		}
		if !stale {
			return ctrl.Result{}, nil
		}
		return ctrl.Result{}, c.Update(ctx, &configuration)
	}
}
