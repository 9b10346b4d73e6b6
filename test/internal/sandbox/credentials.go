package sandbox

import (
	"context"
	"crypto/x509/pkix"
	"errors"
	"net"
	"os"
	"strings"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/telark/apiserver/internal/platform/certs"
)

const (
	frontProxyUser = "front-proxy"
	year           = 365 * 24 * time.Hour
)

func (s *Sandbox) writeCertificates() (err error) {
	if s.authority, err = certs.NewAuthority("sandbox", time.Now(), year); err != nil {
		return err
	}
	proxyAuthority, err := certs.NewAuthority("sandbox-front-proxy", time.Now(), year)
	if err != nil {
		return err
	}
	serving, servingErr := s.authority.Issue(pkix.Name{CommonName: "kube-apiserver"}, s.host(), kubernetesService)
	proxy, proxyErr := proxyAuthority.Issue(pkix.Name{CommonName: frontProxyUser})
	err = errors.Join(servingErr, proxyErr)
	for name, pair := range map[string]certs.Pair{"ca": s.authority, "proxy-ca": proxyAuthority, "serving": serving, "proxy": proxy} {
		err = errors.Join(err, os.WriteFile(s.state(name+".crt"), pair.Cert, 0o600), os.WriteFile(s.state(name+".key"), pair.Key, 0o600))
	}
	return err
}

func (s *Sandbox) anonymousConfig() *rest.Config {
	return &rest.Config{
		Host: "https://" + net.JoinHostPort(s.host(), s.ports.kubeAPIServer), QPS: -1,
		TLSClientConfig: rest.TLSClientConfig{CAData: s.authority.Cert},
	}
}

func (s *Sandbox) userConfig(name string, groups ...string) (*rest.Config, error) {
	pair, err := s.authority.Issue(pkix.Name{CommonName: name, Organization: groups})
	config := s.anonymousConfig()
	config.CertData, config.KeyData = pair.Cert, pair.Key
	return config, err
}

// KubeconfigOf writes a kubeconfig for a user, and returns its path.
func (s *Sandbox) KubeconfigOf(user string, groups ...string) (string, error) {
	config, err := s.userConfig(user, groups...)
	if err != nil {
		return "", err
	}
	// In KUBECONFIG, a colon separates paths.
	return s.writeKubeconfig(strings.ReplaceAll(user, ":", "-"), config)
}

func (s *Sandbox) serviceAccountKubeconfig(ctx context.Context, account string) (string, error) {
	token, err := s.kube.CoreV1().ServiceAccounts(Namespace).CreateToken(ctx, account,
		&authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{ExpirationSeconds: new(int64(year.Seconds()))}}, metav1.CreateOptions{})
	if err != nil {
		return "", err
	}
	config := s.anonymousConfig()
	config.BearerToken = token.Status.Token
	return s.writeKubeconfig(account, config)
}

func (s *Sandbox) writeKubeconfig(user string, config *rest.Config) (path string, err error) {
	const name = "sandbox"
	path = s.state(user + ".kubeconfig")
	return path, clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{name: {Server: config.Host, CertificateAuthorityData: config.CAData, DisableCompression: true}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{user: {ClientCertificateData: config.CertData, ClientKeyData: config.KeyData, Token: config.BearerToken}},
		Contexts:       map[string]*clientcmdapi.Context{name: {Cluster: name, AuthInfo: user}},
		CurrentContext: name,
	}, path)
}
