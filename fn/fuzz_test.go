package fn_test

import (
	"regexp"
	"strings"
	"testing"
	"unicode"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/testkit"
)

// sound checks what holds of any response at all, and returns all that it says.
func (a answer) sound(t *testing.T) string {
	t.Helper()
	if a.condition("SpecValid").GetReason() == "InternalError" {
		t.Fatal(a.fatal())
	}
	if _, err := proto.Marshal(a.RunFunctionResponse); err != nil {
		t.Fatal(err)
	}
	said, _ := a.status().Struct().MarshalJSON()
	texts := []string{string(said)}
	for _, c := range a.GetConditions() {
		texts = append(texts, c.GetMessage())
	}
	for _, r := range a.GetResults() {
		texts = append(texts, r.GetMessage())
	}
	for _, text := range texts {
		if len(text) > 2*report.MaxMessageBytes ||
			strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) && r != '\n' }) {
			t.Errorf("a message is long or has a control character: %q", text)
		}
	}
	return strings.Join(texts, "\n")
}

// No word or name of ours is this long, and any line of a key is.
var encoded = regexp.MustCompile(`[A-Za-z0-9+/]{32}`)

func parseJSON(t *testing.T, text []byte) testkit.Object {
	t.Helper()
	s := &structpb.Struct{}
	if s.UnmarshalJSON(text) != nil {
		t.Skip()
	}
	return testkit.From(s)
}

func FuzzSpecAndInput(f *testing.F) {
	input, _ := testkit.Input(platform + `policy: {enforcement: Warn, allowedClasses: ["a*"],
		allowedSourceRanges: [10.0.0.0/8], allowedFields: ["*"], forbiddenPorts: [80]}`).
		Struct().
		MarshalJSON()
	for _, v := range verdicts(f) {
		if v.Spec != nil {
			f.Add([]byte(v.Spec), []byte(`{}`))
			f.Add([]byte(v.Spec), input)
		}
	}
	base := running(oneLoadBalancer)
	f.Fuzz(func(t *testing.T, spec, input []byte) {
		w := base.clone()
		w.XR, w.Input = w.XR.With(parseJSON(t, spec), "spec"), parseJSON(t, input)
		a := w.call()
		if a.sound(t); a.fatal() != "" {
			return
		}
		if a.desired(keyCluster) == nil || a.desired(keySecret) == nil {
			t.Errorf("dropped something of %v", a.keys())
		}
		for _, service := range a.services() {
			// The hostname comes first. The rest are the annotation's own.
			name, _, _ := strings.Cut(service.Annotation("external-dns.kubernetes.io/hostname"), ",")
			if strings.Contains(service.Annotation(ours+"applied"), `"hostname":`) && name != "" &&
				validation.IsDNS1123Subdomain(name) != nil {
				t.Errorf("external-dns is given %q", name)
			}
		}
	})
}

func FuzzStoredAnnotations(f *testing.F) {
	base := running(oneLoadBalancer)
	key := base.serviceKeys()[0]
	base.edit(`{expose: {loadBalancer: {loadBalancerClass: example.com/green}}}`)
	base.reconcile()
	f.Add(base.Composed[key].Annotation(ours+"applied"), "1", "", "")
	f.Add(
		`{"ports":[{"port":1}],"hostname":"a.b","sourceRanges":["10.0.0.0/8"],`+
			`"ipFamilies":["IPv4"],"annotations":{"a":"b"}}`,
		"9",
		"2020-01-01T00:00:00Z",
		"9999-01-01T00:00:00Z",
	)
	f.Add(`{"ports":[{"port":1}],"hostname":"a.b,c.d\u001b"}`, "-1", "", "")
	f.Fuzz(func(t *testing.T, applied, served, draining, waiting string) {
		w := base.clone()
		for name, value := range map[string]string{
			"applied": applied, "served": served, "draining-since": draining, "waiting-since": waiting,
		} {
			w.Composed[key] = w.Composed[key].With(strings.ToValidUTF8(value, ""), "metadata", "annotations", ours+name)
		}
		a := w.call().accepted(t)
		a.sound(t)
		if a.desired(key) == nil {
			t.Error("the Service that serves is dropped")
		}
		// A record with no class means that a webhook wrote it, so none is sent.
		if class := a.desired(key).Text("spec", "loadBalancerClass"); class != "example.com/blue" && class != "" {
			t.Errorf("its class is edited to %q", class)
		}
	})
}

func FuzzKubeconfig(f *testing.F) {
	base := running(oneLoadBalancer)
	f.Add([]byte(testkit.K3kKubeconfig(ca, admin)), admin.CertPEM, true)
	f.Add([]byte(testkit.K3kKubeconfig(ca, admin)), admin.KeyPEM, false)
	f.Add([]byte("users: "+testkit.Base64(admin.KeyPEM)), []byte{}, false)
	f.Fuzz(func(t *testing.T, source, publishedCert []byte, published bool) {
		w := base.clone()
		w.Others = []testkit.Object{testkit.K3kSecret(string(source))}
		if w.Composed[keySecret] = w.Composed[keySecret].With(
			testkit.Base64(publishedCert),
			"data",
			"tls.crt",
		); !published {
			delete(w.Composed, keySecret)
		}
		a := w.call().accepted(t)
		if said := a.sound(t); encoded.MatchString(said) {
			t.Errorf("the response shows a credential: %s", said)
		}
		if secret := a.desired(keySecret); secret != nil {
			config, err := clientcmd.Load(testkit.Data(secret, "value"))
			testkit.Must(t, err)
			testkit.Must(t, clientcmd.Validate(*config))
		} else if published {
			t.Error("the Secret is dropped")
		}
	})
}
