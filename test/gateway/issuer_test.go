package gateway

import (
	"crypto/tls"
	"maps"
	"net"
	"net/http"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/oauth2-proxy/mockoidc"
	"k8s.io/client-go/util/cert"

	"github.com/functionvirtualcluster/function-virtualcluster/test/expect"
	"github.com/functionvirtualcluster/function-virtualcluster/test/stack"
)

// An issuer stands in for a company's OpenID Connect provider.
type issuer struct {
	*mockoidc.MockOIDC

	ca []byte
}

func startIssuer(t *testing.T, clientID string) *issuer {
	t.Helper()
	certificate, key, err := cert.GenerateSelfSignedCertKey(stack.NodeAddress, nil, nil)
	expect.NoError(t, err)
	pair, err := tls.X509KeyPair(certificate, key)
	expect.NoError(t, err)
	config := &tls.Config{Certificates: []tls.Certificate{pair}}
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", stack.NodeAddress+":0")
	expect.NoError(t, err)

	signing, err := mockoidc.RandomKeypair(2048)
	expect.NoError(t, err)
	m, err := mockoidc.NewServer(signing.PrivateKey)
	expect.NoError(t, err)
	m.ClientID = clientID
	// The library knows only clients that have a secret, and kubelogin is a public client that proves itself by PKCE.
	expect.NoError(t, m.AddMiddleware(func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.ParseForm() == nil && r.Form.Has("code_verifier") {
				r.Form.Set("client_secret", m.ClientSecret)
			}
			if r.Form.Has("scope") { // The library also looks for this scope only in first place.
				r.Form.Set("scope", "openid "+r.Form.Get("scope"))
			}
			next.ServeHTTP(w, r)
		})
	}))
	expect.NoError(t, m.Start(tls.NewListener(listener, config), config))
	return &issuer{m, certificate}
}

// token returns a valid token, but for the claims that are given.
func (i *issuer) token(t *testing.T, claims jwt.MapClaims) string {
	t.Helper()
	all := jwt.MapClaims{
		"iss": i.Issuer(), "aud": i.ClientID, "sub": "someone", "email": "someone@example.com",
		"exp": time.Now().Add(time.Hour).Unix(),
	}
	maps.Copy(all, claims)
	token, err := i.Keypair.SignJWT(all)
	expect.NoError(t, err)
	return token
}

// browse stands in for a person's browser. It opens kubelogin's page whenever that is served, until the test ends.
func (i *issuer) browse(t *testing.T) {
	t.Helper()
	roots, err := cert.NewPoolFromBytes(i.ca)
	expect.NoError(t, err)
	browser := &http.Client{
		Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, DisableKeepAlives: true},
	}
	go func(done <-chan struct{}) {
		for {
			select {
			case <-done:
				return
			case <-time.After(200 * time.Millisecond):
				_, _ = stack.Fetch(t.Context(), browser, "http://localhost:8000")
			}
		}
	}(t.Context().Done())
}
