package console

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const origin = "http://127.0.0.1:8417"

func newGate() *Loopback {
	return NewLoopback(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusTeapot) }), 8417)
}

func send(gate *Loopback, method, url string, header map[string]string) *httptest.ResponseRecorder {
	request, answer := httptest.NewRequest(method, url, nil), httptest.NewRecorder()
	for name, value := range header {
		request.Header.Set(name, value)
	}
	gate.ServeHTTP(answer, request)
	return answer
}

func TestOnlyTheLatestLinkWorksAndOnlyOnce(t *testing.T) {
	gate := newGate()
	assert.Equal(t, http.StatusUnauthorized, send(gate, http.MethodGet, origin+"/?link=", nil).Code, "before there is a link")
	replaced, link := gate.NewLink(), gate.NewLink()
	assert.Equal(t, http.StatusUnauthorized, send(gate, http.MethodGet, replaced, nil).Code)
	assert.Equal(t, http.StatusUnauthorized, send(gate, http.MethodHead, link, nil).Code, "a link preview must not use it up")

	opened := send(gate, http.MethodGet, link, nil)
	require.Equal(t, http.StatusSeeOther, opened.Code)
	assert.Regexp(t, `^telark_console_8417=\w{26}; Path=/; HttpOnly; SameSite=Strict$`, opened.Header().Get("Set-Cookie"))
	for _, again := range []string{link, origin + "/?link="} {
		refused := send(gate, http.MethodGet, again, nil)
		assert.Equal(t, http.StatusUnauthorized, refused.Code)
		assert.Empty(t, refused.Header().Get("Set-Cookie"))
		assert.Contains(t, refused.Body.String(), "Open a new link")
	}
}

func TestABrowsersCookieOpensNoData(t *testing.T) {
	gate := newGate()
	opened := send(gate, http.MethodGet, gate.NewLink(), map[string]string{"Sec-Fetch-Dest": "document"})
	cookie, _, _ := strings.Cut(opened.Header().Get("Set-Cookie"), ";")
	key := strings.TrimPrefix(opened.Header().Get("Location"), "/#consoleKey=")
	stolen := map[string]string{"Cookie": cookie}

	assert.Equal(t, http.StatusTeapot, send(gate, http.MethodGet, origin+"/plans", stolen).Code)
	assert.Equal(t, http.StatusUnauthorized, send(gate, http.MethodGet, origin+"/api/v1/users", stolen).Code)
	assert.NotContains(t, fmt.Sprint(send(gate, http.MethodGet, origin+"/?link=guess", stolen).Header()), key)
	assert.Equal(t, http.StatusTeapot, send(gate, http.MethodGet, origin+"/api/v1/users", map[string]string{"X-Console-Key": key}).Code)
	assert.Equal(t, http.StatusTeapot, send(gate, http.MethodGet, origin+"/api/v1/events?consoleKey="+key, nil).Code)
}

func TestWhichRequestsPassTheGate(t *testing.T) {
	gate := newGate()
	cookie := gate.cookieName + "=" + gate.apiKey
	const passes, api = http.StatusTeapot, "/api/v1/protectionplans"
	for name, c := range map[string]struct {
		method, url string
		header      map[string]string
		want        int
	}{
		"the console's page":          {"POST", origin + api, map[string]string{"Cookie": cookie, "Origin": origin, "Sec-Fetch-Site": "same-origin"}, passes},
		"a script with the cookie":    {"POST", origin + api, map[string]string{"Cookie": cookie}, passes},
		"localhost":                   {"GET", "http://localhost:8417" + api, map[string]string{"Cookie": cookie}, passes},
		"a link from another site":    {"GET", origin + "/plans", map[string]string{"Cookie": cookie, "Sec-Fetch-Site": "same-site"}, passes},
		"the locked page's style":     {"GET", origin + "/assets/styles.css", nil, passes},
		"no cookie":                   {"GET", origin + api, nil, 401},
		"no cookie, for a page":       {"GET", origin + "/plans", nil, 401},
		"a wrong cookie":              {"GET", origin + api, map[string]string{"Cookie": gate.cookieName + "=guess"}, 401},
		"a path that leaves assets":   {"GET", origin + "/assets/../api/v1/users/x.css", nil, 401},
		"another host name":           {"GET", "http://rebound.example:8417" + api, map[string]string{"Cookie": cookie}, 403},
		"a page on another port":      {"POST", origin + api, map[string]string{"Cookie": cookie, "Origin": "http://127.0.0.1:8080"}, 403},
		"a sandboxed frame":           {"POST", origin + api, map[string]string{"Cookie": cookie, "Origin": "null"}, 403},
		"an image on another port":    {"GET", origin + api, map[string]string{"Cookie": cookie, "Sec-Fetch-Site": "same-site"}, 403},
		"a preflight of another site": {"OPTIONS", origin + api, map[string]string{"Origin": "https://example.com"}, 403},
	} {
		answer := send(gate, c.method, c.url, c.header)
		assert.Equal(t, c.want, answer.Code, name)
		assert.Contains(t, answer.Header().Get("Content-Security-Policy"), "default-src 'none'", name)
	}
}
