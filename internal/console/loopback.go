package console

import (
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/telark/apiserver/internal/console/pages"
	"github.com/telark/apiserver/internal/console/restview"
)

const (
	linkParameter = "link"
	// The pages send the API's key in keyHeader. An event stream cannot set a header, so it uses keyParameter.
	keyHeader    = "X-Console-Key"
	keyParameter = "consoleKey"
	// NotAdmitted is the code of the 401 for a browser that has not opened a link. The cluster's own 401 has another.
	NotAdmitted = "NotAdmitted"
)

// Loopback guards a console on a laptop. It admits only whoever has opened a one-time link, and only from the
// console's own pages. Other sites, and other users of the machine, can reach a port on loopback too.
type Loopback struct {
	next  http.Handler
	hosts []string
	// cookieName has the port in it, because browsers share cookies between the ports of a host.
	cookieName string
	// pageKey opens only the pages, which hold no data. apiKey opens the REST view too.
	pageKey, apiKey string

	mu sync.Mutex
	// link is the secret of the one link that can be opened. It is empty once that has happened.
	link string
}

// NewLoopback returns a gate for a console that listens on a port of 127.0.0.1.
func NewLoopback(next http.Handler, port int) *Loopback {
	return &Loopback{
		next:       next,
		hosts:      []string{fmt.Sprintf("127.0.0.1:%d", port), fmt.Sprintf("localhost:%d", port)},
		cookieName: fmt.Sprintf("telark_console_%d", port),
		pageKey:    rand.Text(),
		apiKey:     rand.Text(),
	}
}

// NewLink returns a link that works once. It takes the place of an earlier one that nobody has opened.
func (l *Loopback) NewLink() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.link = rand.Text()
	return "http://" + l.hosts[0] + "/?" + linkParameter + "=" + l.link
}

func (l *Loopback) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	harden(w.Header())
	isAPI := strings.HasPrefix(r.URL.Path, "/api/")
	isLink := r.URL.Path == "/" && r.URL.Query().Has(linkParameter)
	switch {
	case !slices.Contains(l.hosts, r.Host): // A site can point its own name at 127.0.0.1.
		restview.NewFailure(http.StatusForbidden, "the console answers only at "+l.hosts[0]).ServeHTTP(w, r)
	case isForeign(r, "http://"+r.Host, isAPI):
		restview.NewFailure(http.StatusForbidden, "the console takes no requests from other sites").ServeHTTP(w, r)
	case isLink && l.redeem(r):
		l.handOutKey(w, r)
	case isLink && l.hasCookie(r, l.pageKey):
		http.Redirect(w, r, "/", http.StatusSeeOther)
	case l.takeAPIKey(r), l.hasCookie(r, l.pageKey) && (!isAPI || r.URL.Path == "/api/v1/openapi.json"), pages.IsPublic(r.URL.Path):
		l.next.ServeHTTP(w, r)
	case isAPI:
		refusal := restview.NewFailure(http.StatusUnauthorized, "open the one-time link that kubectl telark console prints")
		refusal.Code = NotAdmitted
		refusal.ServeHTTP(w, r)
	default:
		pages.ServeLocked(w)
	}
}

func (l *Loopback) redeem(r *http.Request) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if r.Method != http.MethodGet || l.link == "" || !sameSecret(r.URL.Query().Get(linkParameter), l.link) {
		return false
	}
	l.link = ""
	return true
}

// handOutKey keeps the API's key out of a browser's cookies, which every server on 127.0.0.1 receives. The page takes the key
// from the fragment, and stores it for its own port. A script has a cookie jar of its own.
func (l *Loopback) handOutKey(w http.ResponseWriter, r *http.Request) {
	key, target := l.apiKey, "/"
	if r.Header.Get("Sec-Fetch-Dest") != "" {
		key, target = l.pageKey, "/#"+keyParameter+"="+l.apiKey
	}
	http.SetCookie(w, &http.Cookie{Name: l.cookieName, Value: key, Path: "/", HttpOnly: true, SameSite: http.SameSiteStrictMode})
	http.Redirect(w, r, target, http.StatusSeeOther)
}

// takeAPIKey reports whether a request has the API's key. It takes the key out of the query, which the REST view would refuse.
func (l *Loopback) takeAPIKey(r *http.Request) bool {
	sent := r.Header.Get(keyHeader)
	if query := r.URL.Query(); query.Has(keyParameter) {
		sent = query.Get(keyParameter)
		query.Del(keyParameter)
		r.URL.RawQuery = query.Encode()
	}
	return sameSecret(sent, l.apiKey) || l.hasCookie(r, l.apiKey)
}

func (l *Loopback) hasCookie(r *http.Request, key string) bool {
	return slices.ContainsFunc(r.CookiesNamed(l.cookieName), func(sent *http.Cookie) bool { return sameSecret(sent.Value, key) })
}

func sameSecret(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }
