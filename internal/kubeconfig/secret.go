package kubeconfig

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"
	corev1 "k8s.io/api/core/v1"
	applycorev1 "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/k3k"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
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

	keyServerName = "tls-server-name"

	annotationDigest = v1alpha1.Group + "/credentials-sha256"
)

// Our Secret repeats the CA up to 23 times, and must stay under 1 MiB. k3k's
// kubeconfig has about 3 KiB.
const maxSourceBytes = 32 << 10

// SecretName returns the name of a VirtualCluster's kubeconfig Secret.
func SecretName(owner string) string {
	return owner + "-kubeconfig"
}

// URLs returns the URL of each endpoint in a Secret of ours.
func URLs(owner string, secret *corev1.Secret) map[string]string {
	var f file
	_ = yaml.Unmarshal(secret.Data[KeyValue], &f) // A garbled one leads nowhere.
	urls := map[string]string{}
	for _, c := range f.Clusters {
		if c.Name == owner {
			urls[v1alpha1.EndpointDefault] = c.Cluster.Server
		} else if endpoint, ok := strings.CutPrefix(c.Name, owner+"-"); ok {
			urls[endpoint] = c.Cluster.Server
		}
	}
	return urls
}

// Server returns the URL of the current context in a Secret of ours.
func Server(secret *corev1.Secret) string {
	return string(secret.Data[keyServer])
}

func contextName(owner, endpoint string) string {
	if endpoint == v1alpha1.EndpointDefault {
		return owner
	}
	return owner + "-" + endpoint
}

// readSource returns the credentials in k3k's Secret.
func readSource(secret *corev1.Secret) (*credentials, error) {
	switch text := secret.Data[k3k.KubeconfigKey]; {
	case len(text) == 0:
		return nil, fmt.Errorf("it has no key %s", k3k.KubeconfigKey)
	case len(text) > maxSourceBytes:
		return nil, fmt.Errorf("it has %d bytes, and the limit is %d", len(text), maxSourceBytes)
	default:
		return readCredentials(text)
	}
}

// sameIssuers reports whether k3k's Secret is seen to have the same authorities.
// At rest that is all we need of it, and two lines of k3k's layout tell. Parsing
// the whole kubeconfig would be a sixth of the call.
func (c *credentials) sameIssuers(k3kSecret *corev1.Secret) bool {
	value := func(key string) []byte {
		_, rest, _ := bytes.Cut(k3kSecret.Data[k3k.KubeconfigKey], []byte(" "+key+": "))
		line, _, _ := bytes.Cut(rest, []byte("\n"))
		return unbase64(string(line))
	}
	source := &credentials{ca: value("certificate-authority-data"), cert: value("client-certificate-data")}
	return source.parse() == nil && source.sameAuthorities(c)
}

// readPublished returns the credentials in our Secret, or nil if there is none or
// they are not whole.
func readPublished(secret *corev1.Secret) *credentials {
	if secret == nil {
		return nil
	}
	c := &credentials{ca: secret.Data[keyCA], cert: secret.Data[keyCert], key: secret.Data[keyKey]}
	if len(c.ca)+len(c.cert)+len(c.key) > maxSourceBytes || c.parse() != nil {
		return nil
	}
	if secret.Annotations[annotationDigest] != c.digest() && c.checkKey() != nil {
		return nil
	}
	return c
}

func secretData(observed *model.Observed, ways *model.Ways, c *credentials) map[string][]byte {
	owner := observed.XR.Name
	contextOf := func(e model.Endpoint) context { return context{contextName(owner, e.Name), e.URL, e.ServerName} }
	var contexts []context
	for _, e := range ways.Endpoints {
		if e.URL != "" {
			contexts = append(contexts, contextOf(e))
		}
	}
	inCluster := contextOf(k3k.InCluster(observed))
	current := inCluster
	if ways.Published.URL != "" {
		current = contextOf(ways.Published)
	}
	kubeconfig := write(owner, append(contexts, inCluster), c)
	return map[string][]byte{
		KeyValue:      withCurrent(kubeconfig, current),
		keyInCluster:  withCurrent(kubeconfig, inCluster),
		keyServer:     []byte(current.url),
		keyServerName: []byte(current.serverName),
		keyCA:         c.ca,
		keyCert:       c.cert,
		keyKey:        c.key,
	}
}

// unchanged returns our keys of the observed Secret as they are.
func unchanged(observed *model.Observed) map[string][]byte {
	data := map[string][]byte{}
	for _, key := range []string{KeyValue, keyInCluster, keyServer, keyServerName, keyCA, keyCert, keyKey} {
		if value := observed.Secret.Object.Data[key]; len(value) > 0 {
			data[key] = value
		}
	}
	return data
}

func resources(
	observed *model.Observed, data map[string][]byte, asked model.Metadata, annotations map[string]string,
) []model.Resource {
	slot := observed.Secret
	secret := new(applycorev1.SecretApplyConfiguration).WithAPIVersion("v1").WithKind("Secret").WithName(slot.Name).
		WithLabels(asked.Labels).WithAnnotations(asked.Annotations).
		WithLabels(map[string]string{v1alpha1.LabelOwner: observed.XR.Name}).WithAnnotations(annotations).
		WithType(corev1.SecretTypeOpaque)
	// The data is long, and so is kept out of the way through JSON.
	object, encoded := fields.As[fields.Map](secret), fields.Map{}
	for key, value := range data {
		encoded[key] = base64.StdEncoding.EncodeToString(value)
	}
	object["data"] = encoded
	return []model.Resource{{Key: slot.Key, Object: object, Exists: slot.Object != nil}}
}
