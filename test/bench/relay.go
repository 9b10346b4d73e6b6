package main

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"time"

	"k8s.io/client-go/rest"
)

const relayPath = "/apis/relay.example.com/v1"

const relayManifests = `
{"apiVersion": "v1", "kind": "Service", "metadata": {"name": "relay", "namespace": "default"}, "spec": {"type": "ExternalName", "externalName": "localhost"}}
{"apiVersion": "apiregistration.k8s.io/v1", "kind": "APIService", "metadata": {"name": "v1.relay.example.com"}, "spec": {
  "group": "relay.example.com", "version": "v1", "groupPriorityMinimum": 1, "versionPriority": 1, "insecureSkipTLSVerify": true,
  "service": {"name": "relay", "namespace": "default", "port": %d}}}`

// relayByHand is the floor of a list: an aggregated API that only copies kube-apiserver's answer for a path, to relayPath/list.
func (b *bench) relayByHand(api rest.Interface, path string) (remove func()) {
	routes := http.NewServeMux()
	routes.HandleFunc("GET "+relayPath, func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"kind": "APIResourceList", "groupVersion": "relay.example.com/v1", "resources": []}`)
	})
	routes.HandleFunc("GET "+relayPath+"/list", func(w http.ResponseWriter, r *http.Request) {
		body, err := api.Get().AbsPath(path).Stream(r.Context())
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadGateway)
			return
		}
		defer func() { _ = body.Close() }()
		_, _ = io.Copy(w, body)
	})
	server := httptest.NewUnstartedServer(routes)
	server.EnableHTTP2 = true
	server.StartTLS()
	kubectl := func(verb string) {
		cmd := b.telark.Command(b.ctx, "kubectl", verb, "-f", "-")
		cmd.Stdin, cmd.Stderr = strings.NewReader(fmt.Sprintf(relayManifests, server.Listener.Addr().(*net.TCPAddr).Port)), os.Stderr
		check(cmd.Run())
	}
	kubectl("create")
	b.until("the relay", 200*time.Millisecond, func() bool { return api.Get().AbsPath(relayPath).Do(b.ctx).Error() == nil })
	return func() {
		kubectl("delete")
		server.Close()
	}
}
