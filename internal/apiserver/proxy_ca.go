package apiserver

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apiserver/pkg/authentication/authenticator"
	genericapiserver "k8s.io/apiserver/pkg/server"
)

const proxyCATimeout = 10 * time.Second

// awaitProxyCA holds kube-apiserver's requests until the CA that vouches for them is loaded. k8s.io/apiserver
// loads it only once it serves. Until then it takes every caller for anonymous, and answers 403, which no client retries.
func awaitProxyCA(authentication *genericapiserver.AuthenticationInfo) {
	proxy, next := authentication.RequestHeaderConfig, authentication.Authenticator
	if proxy == nil {
		return
	}
	loaded := func() bool {
		_, ok := proxy.CAContentProvider.VerifyOptions()
		return ok
	}
	authentication.Authenticator = authenticator.RequestFunc(func(request *http.Request) (*authenticator.Response, bool, error) {
		// A kubelet's probe has no certificate, and must not wait.
		if request.TLS != nil && len(request.TLS.PeerCertificates) > 0 && !loaded() {
			err := wait.PollUntilContextTimeout(request.Context(), 20*time.Millisecond, proxyCATimeout, false,
				func(context.Context) (bool, error) { return loaded(), nil })
			if err != nil {
				return nil, false, fmt.Errorf("waiting for %s: %w", proxy.CAContentProvider.Name(), err)
			}
		}
		return next.AuthenticateRequest(request)
	})
}
