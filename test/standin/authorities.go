package standin

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"time"

	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/keyutil"
)

const year = 365 * 24 * time.Hour

// authorities are a virtual cluster's. k3s has one for servers and another for clients.
type authorities struct {
	serverCA, clientCA *tls.Certificate
}

func newAuthorities() (*authorities, error) {
	serverCA, err := newCA("k3s-server-ca")
	if err != nil {
		return nil, err
	}
	clientCA, err := newCA("k3s-client-ca")
	return &authorities{serverCA: serverCA, clientCA: clientCA}, err
}

// adminKubeconfig issues a new client certificate on every call.
func (a *authorities) adminKubeconfig(server string) ([]byte, error) {
	admin, err := issue(a.clientCA, year, &x509.Certificate{
		Subject:     pkix.Name{CommonName: "system:admin", Organization: []string{"system:masters"}},
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth},
	})
	if err != nil {
		return nil, err
	}
	key, err := keyutil.MarshalPrivateKeyToPEM(admin.PrivateKey)
	if err != nil {
		return nil, err
	}
	return clientcmd.Write(clientcmdapi.Config{
		Clusters: map[string]*clientcmdapi.Cluster{
			"default": {Server: server, CertificateAuthorityData: encode(a.serverCA)},
		},
		AuthInfos: map[string]*clientcmdapi.AuthInfo{
			"default": {ClientCertificateData: append(encode(admin), encode(a.clientCA)...), ClientKeyData: key},
		},
		Contexts:       map[string]*clientcmdapi.Context{"default": {Cluster: "default", AuthInfo: "default"}},
		CurrentContext: "default",
	})
}

// serverTLS issues a certificate for some DNS names and addresses. A client's is checked if it shows one.
func (a *authorities) serverTLS(names []string) (*tls.Config, error) {
	template := &x509.Certificate{
		Subject:     pkix.Name{CommonName: "k3s"},
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	for _, name := range names {
		if address := net.ParseIP(name); address != nil {
			template.IPAddresses = append(template.IPAddresses, address)
		} else {
			template.DNSNames = append(template.DNSNames, name)
		}
	}
	server, err := issue(a.serverCA, year, template)
	if err != nil {
		return nil, err
	}
	clients := x509.NewCertPool()
	clients.AddCert(a.clientCA.Leaf)
	return &tls.Config{
		MinVersion:   tls.VersionTLS13,
		Certificates: []tls.Certificate{*server},
		ClientAuth:   tls.VerifyClientCertIfGiven,
		ClientCAs:    clients,
	}, nil
}

func newCA(name string) (*tls.Certificate, error) {
	return issue(nil, 10*year, &x509.Certificate{
		Subject:               pkix.Name{CommonName: name},
		IsCA:                  true,
		BasicConstraintsValid: true,
		KeyUsage:              x509.KeyUsageCertSign,
	})
}

// issue signs a certificate for a new key. With no CA, it signs itself.
func issue(ca *tls.Certificate, life time.Duration, template *x509.Certificate) (*tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	if ca == nil {
		ca = &tls.Certificate{Leaf: template, PrivateKey: key}
	}
	template.NotBefore = time.Now().Add(-time.Minute)
	template.NotAfter = time.Now().Add(life)
	der, err := x509.CreateCertificate(rand.Reader, template, ca.Leaf, key.Public(), ca.PrivateKey)
	if err != nil {
		return nil, err
	}
	leaf, err := x509.ParseCertificate(der)
	return &tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key, Leaf: leaf}, err
}

func encode(c *tls.Certificate) []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: c.Leaf.Raw})
}
