package kubeconfig

import (
	"encoding/base64"
	"fmt"
	"sync"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/k3k"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/object"
)

// The Secret's name, keys and annotation are a stored format.
const (
	// KeyValue is where Cluster API and Flux look for a kubeconfig.
	KeyValue = "value"

	keyInCluster = "in-cluster"
	keyServer    = "server"
	keyCA        = "ca.crt"
	keyCert      = "tls.crt"
	keyKey       = "tls.key"

	annotationDigest = v1alpha1.Group + "/credentials-sha256"
)

// Our Secret repeats the CA up to 19 times, and must stay under 1 MiB. k3k's
// kubeconfig has about 3 KiB.
const maxSourceBytes = 32 << 10

// SecretName returns the name of a VirtualCluster's kubeconfig Secret.
func SecretName(owner string) string {
	return owner + "-kubeconfig"
}

// Servers returns a function that gives a load balancer's URL in an observed
// Secret of ours. The Secret is parsed at the first call.
func Servers(owner string, secret object.Object) func(endpoint string) string {
	servers := sync.OnceValue(func() map[string]string { return readServers(data(secret, KeyValue)) })
	return func(endpoint string) string { return servers()[contextName(owner, endpoint)] }
}

// Server returns the URL of the current context in an observed Secret of ours.
func Server(secret object.Object) string {
	return string(data(secret, keyServer))
}

func contextName(owner, endpoint string) string {
	if endpoint == v1alpha1.EndpointDefault {
		return owner
	}
	return owner + "-" + endpoint
}

func data(secret object.Object, key string) []byte {
	return unbase64(secret.Text("data", key))
}

// readSource returns the credentials in k3k's Secret.
func readSource(secret object.Object) (*credentials, error) {
	switch text := data(secret, k3k.KubeconfigKey); {
	case len(text) == 0:
		return nil, fmt.Errorf("it has no key %s", k3k.KubeconfigKey)
	case len(text) > maxSourceBytes:
		return nil, fmt.Errorf("it has %d bytes, and the limit is %d", len(text), maxSourceBytes)
	default:
		return readCredentials(text)
	}
}

// readPublished returns the credentials in our Secret, or nil if they are not
// whole.
func readPublished(secret object.Object) *credentials {
	c := &credentials{ca: data(secret, keyCA), cert: data(secret, keyCert), key: data(secret, keyKey)}
	if len(c.ca)+len(c.cert)+len(c.key) > maxSourceBytes || c.parse() != nil {
		return nil
	}
	if secret.Annotation(annotationDigest) != c.digest() && c.checkKey() != nil {
		return nil
	}
	return c
}

func (r *Request) secret(c *credentials) object.Object {
	inCluster := context{name: contextName(r.Owner, v1alpha1.EndpointInCluster), url: r.InClusterURL}
	current := inCluster
	var contexts []context
	for i, e := range r.Endpoints {
		if e.URL == "" {
			continue
		}
		contexts = append(contexts, context{name: contextName(r.Owner, e.Name), url: e.URL})
		if i == 0 {
			current = contexts[0]
		}
	}
	kubeconfig := write(r.Owner, append(contexts, inCluster), c)

	encode := func(b []byte) *structpb.Value { return object.Text(base64.StdEncoding.EncodeToString(b)) }
	return newSecret(r.Owner, object.Object{annotationDigest: object.Text(c.digest())}, object.Object{
		KeyValue:     encode(withCurrent(kubeconfig, current)),
		keyInCluster: encode(withCurrent(kubeconfig, inCluster)),
		keyServer:    encode([]byte(current.url)),
		keyCA:        encode(c.ca),
		keyCert:      encode(c.cert),
		keyKey:       encode(c.key),
	})
}

// unchanged returns our Secret as it is, for when nothing better can be made.
func (r *Request) unchanged() object.Object {
	kept := object.Object{}
	for _, key := range []string{KeyValue, keyInCluster, keyServer, keyCA, keyCert, keyKey} {
		kept.SetText(key, r.Published.Text("data", key))
	}
	return newSecret(r.Owner, nil, kept)
}

func newSecret(owner string, annotations, content object.Object) object.Object {
	secret := object.New("v1", "Secret", SecretName(owner), object.Object{v1alpha1.LabelOwner: object.Text(owner)}, annotations)
	secret["type"] = object.Text("Opaque")
	secret["data"] = content.Value()
	return secret
}
