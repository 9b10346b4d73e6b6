package apiserver

import (
	"bytes"
	"context"
	"crypto/x509/pkix"
	"encoding/json"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apiserver/pkg/server/dynamiccertificates"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
	apiregistrationclient "k8s.io/kube-aggregator/pkg/client/clientset_generated/clientset/typed/apiregistration/v1"

	"github.com/telark/apiserver/internal/certs"
)

// The chart creates the Service and the APIService under these names.
const (
	serviceName     = "telark-apiserver"
	apiServiceName  = "v1beta1.telark.io"
	authoritySecret = "telark-apiserver-ca"
)

// selfManagedCertificate issues this replica's certificate, and keeps the APIService trusting it.
func selfManagedCertificate(ctx context.Context, config *rest.Config, namespace string) (dynamiccertificates.CertKeyContentProvider, error) {
	core, err := corev1client.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	registration, err := apiregistrationclient.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	authority, err := certs.SharedAuthority(ctx, core.Secrets(namespace), authoritySecret)
	if err != nil {
		return nil, err
	}
	host := serviceName + "." + namespace + ".svc"
	serving, err := authority.Issue(pkix.Name{CommonName: serviceName}, host)
	if err != nil {
		return nil, err
	}
	go wait.UntilWithContext(ctx, func(ctx context.Context) {
		if err := injectAuthority(ctx, registration.APIServices(), authority.Cert); err != nil {
			klog.ErrorS(err, "Cannot set the CA bundle", "apiService", apiServiceName)
		}
	}, 10*time.Second)
	return dynamiccertificates.NewStaticCertKeyContent(host, serving.Cert, serving.Key)
}

func injectAuthority(ctx context.Context, apiServices apiregistrationclient.APIServiceInterface, bundle []byte) error {
	current, err := apiServices.Get(ctx, apiServiceName, metav1.GetOptions{})
	if err != nil || bytes.Equal(current.Spec.CABundle, bundle) {
		return err
	}
	patch, err := json.Marshal(map[string]map[string][]byte{"spec": {"caBundle": bundle}})
	if err != nil {
		return err
	}
	_, err = apiServices.Patch(ctx, apiServiceName, types.MergePatchType, patch, metav1.PatchOptions{FieldManager: "telark"})
	return err
}
