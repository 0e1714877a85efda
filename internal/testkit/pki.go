package testkit

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"regexp"
	"time"
)

// Year is how long k3k's certificates last.
const Year = 365 * 24 * time.Hour

// A KeyPair is a certificate and its key, made for one test run.
type KeyPair struct {
	CertPEM, KeyPEM []byte

	cert *x509.Certificate
	key  *ecdsa.PrivateKey
}

// NewCA returns a certificate authority that is valid at any time a test uses.
func NewCA() *KeyPair {
	return sign(&x509.Certificate{
		Subject:               pkix.Name{CommonName: "test-ca"},
		NotBefore:             time.Unix(0, 0),
		NotAfter:              time.Now().Add(100 * Year),
		IsCA:                  true,
		BasicConstraintsValid: true,
		KeyUsage:              x509.KeyUsageCertSign,
	}, nil)
}

// Issue has a CA sign a certificate for clients, and for servers with some DNS names.
func (p *KeyPair) Issue(from, until time.Time, names ...string) *KeyPair {
	return sign(&x509.Certificate{
		Subject:     pkix.Name{CommonName: "admin"},
		NotBefore:   from,
		NotAfter:    until,
		DNSNames:    names,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth, x509.ExtKeyUsageServerAuth},
	}, p)
}

func sign(template *x509.Certificate, ca *KeyPair) *KeyPair {
	p := &KeyPair{cert: template, key: must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))}
	if ca == nil {
		ca = p
	}
	der := must(x509.CreateCertificate(rand.Reader, template, ca.cert, p.key.Public(), ca.key))
	p.cert = must(x509.ParseCertificate(der))
	p.CertPEM = pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})
	p.KeyPEM = pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: must(x509.MarshalECPrivateKey(p.key))})
	return p
}

// TLS returns the pair for a tls.Config.
func (p *KeyPair) TLS() []tls.Certificate {
	return []tls.Certificate{must(tls.X509KeyPair(p.CertPEM, p.KeyPEM))}
}

// Pool returns a pool that trusts the certificate alone.
func (p *KeyPair) Pool() *x509.CertPool {
	pool := x509.NewCertPool()
	pool.AddCert(p.cert)
	return pool
}

// K3kKubeconfig returns an admin kubeconfig laid out as k3k's is.
func K3kKubeconfig(ca, admin *KeyPair) string {
	return fmt.Sprintf(`apiVersion: v1
clusters:
- cluster:
    certificate-authority-data: %s
    server: https://10.43.0.9
  name: default
contexts:
- context:
    cluster: default
    user: default
  name: default
current-context: default
kind: Config
users:
- name: default
  user:
    client-certificate-data: %s
    client-key-data: %s
`, Base64(ca.CertPEM), Base64(admin.CertPEM), Base64(admin.KeyPEM))
}

var serverLine = regexp.MustCompile(`server: .*`)

// WithServer returns a kubeconfig that leads to another host.
func WithServer(kubeconfig, host string) string {
	return serverLine.ReplaceAllLiteralString(kubeconfig, "server: https://"+host)
}

// K3kSecret returns the admin Secret of the cluster testing/guest.
func K3kSecret(kubeconfig string) Object {
	return Parse(
		`{apiVersion: v1, kind: Secret, metadata: {name: k3k-guest-kubeconfig, namespace: testing}}`,
	).With(Base64([]byte(kubeconfig)), "data", "kubeconfig.yaml")
}

// Base64 encodes a Secret's value.
func Base64(b []byte) string {
	return base64.StdEncoding.EncodeToString(b)
}

// Data returns a Secret's value.
func Data(secret Object, key string) []byte {
	return must(base64.StdEncoding.DecodeString(secret.Text("data", key)))
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
