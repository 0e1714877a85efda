package kubeconfig

import (
	"bytes"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/hex"
	"encoding/pem"
	"errors"
	"time"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/k3k"
)

// credentials are a certificate authority, a client certificate and its key, in PEM. So that they cannot leak,
// no error of this package quotes them or includes a parser's error message.
type credentials struct {
	ca, cert, key []byte

	leaf *x509.Certificate
}

// parse checks the certificates. The key is left to checkKey, which costs more.
func (c *credentials) parse() error {
	if block, _ := pem.Decode(c.ca); block == nil || block.Type != "CERTIFICATE" {
		return errors.New("its certificate authority is missing or not PEM")
	}
	block, _ := pem.Decode(c.cert)
	if block == nil {
		return errors.New("its client certificate is missing or not PEM")
	}
	leaf, err := x509.ParseCertificate(block.Bytes)
	if err != nil {
		return errors.New("its client certificate is not X.509")
	}
	c.leaf = leaf
	return nil
}

// checkKey is for credentials that have not been published before.
func (c *credentials) checkKey() error {
	if !x509.NewCertPool().AppendCertsFromPEM(c.ca) {
		return errors.New("its certificate authority is not X.509")
	}
	if _, err := tls.X509KeyPair(c.cert, c.key); err != nil {
		return errors.New("its client key is missing or does not match its certificate")
	}
	return nil
}

// digest lets a later call see that the published credentials are still those
// that it checked.
func (c *credentials) digest() string {
	sum := sha256.Sum256(bytes.Join([][]byte{c.ca, c.cert, c.key}, []byte{0}))
	return hex.EncodeToString(sum[:])
}

// sameAuthorities reports whether two credentials have the same server CA, and the same issuer of the client
// certificate. Both are compared because k3s uses separate CAs for servers and clients.
func (c *credentials) sameAuthorities(other *credentials) bool {
	_, chain := pem.Decode(c.cert)
	_, otherChain := pem.Decode(other.cert)
	return bytes.Equal(c.ca, other.ca) && bytes.Equal(chain, otherChain) &&
		bytes.Equal(c.leaf.RawIssuer, other.leaf.RawIssuer) &&
		bytes.Equal(c.leaf.AuthorityKeyId, other.leaf.AuthorityKeyId)
}

// renewAt is when two thirds of the certificate's life are gone. An issuer may
// set a certificate's NotBefore to the start of its CA, which could make every new certificate due at once.
// So the life is capped at k3k.CertificateLife.
func (c *credentials) renewAt() time.Time {
	life := min(c.leaf.NotAfter.Sub(c.leaf.NotBefore), k3k.CertificateLife)
	return c.leaf.NotAfter.Add(-life / 3)
}

// supersedes reports whether k3k's credentials should replace published ones.
func (c *credentials) supersedes(published *credentials, now time.Time) bool {
	due := !now.Before(published.renewAt())
	return !c.sameAuthorities(published) || (due && c.leaf.NotAfter.After(published.leaf.NotAfter))
}
