package integration

import (
	"encoding/pem"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/google/go-containerregistry/pkg/registry"

	"github.com/telark/apiserver/internal/history/snapshotstore"
)

// ociRegistry is go-containerregistry's, on loopback, behind TLS and a password.
type ociRegistry struct {
	snapshotstore.Options
	down, forbidsDeletes atomic.Bool
	// hiccups is how many of the next requests fail.
	hiccups   atomic.Int32
	transport http.RoundTripper
}

func startRegistry(t *testing.T) *ociRegistry {
	t.Helper()
	r, backend := &ociRegistry{}, registry.New(registry.Logger(log.New(io.Discard, "", 0)))
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		switch _, password, _ := request.BasicAuth(); {
		case password != "letmein":
			w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
			w.WriteHeader(http.StatusUnauthorized)
		case r.down.Load() || r.hiccups.Add(-1) >= 0:
			w.WriteHeader(http.StatusServiceUnavailable)
		case r.forbidsDeletes.Load() && request.Method == http.MethodDelete:
			w.WriteHeader(http.StatusMethodNotAllowed)
		default:
			backend.ServeHTTP(w, request)
		}
	}))
	server.Config.ErrorLog = log.New(io.Discard, "", 0) // Clients try plain HTTP on loopback too.
	server.StartTLS()
	t.Cleanup(server.Close)
	r.transport = server.Client().Transport

	host, telark := server.Listener.Addr().String(), kubectl(t, home)
	r.Options = snapshotstore.Options{OCIRepository: host + "/telark/snapshots", OCIPullSecret: unique("pull"), OCICASecret: unique("ca")}
	telark.do("create secret docker-registry " + r.OCIPullSecret + " --docker-server=https://" + host + " --docker-username=telark --docker-password=letmein")
	telark.do("create secret generic " + r.OCICASecret + " --from-file=ca.crt=" +
		tempFile(t, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))))
	return r
}

func (r *ociRegistry) values() string {
	return `snapshots: {oci: {repository: "` + r.OCIRepository + `", pullSecret: ` + r.OCIPullSecret + `, caSecret: ` + r.OCICASecret + `}}`
}
