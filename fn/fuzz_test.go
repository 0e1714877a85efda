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
func sound(t *testing.T, a testkit.Answer) string {
	t.Helper()
	if a.Condition("SpecValid").GetReason() == "InternalError" {
		t.Fatal(a.Fatal())
	}
	if _, err := proto.Marshal(a.RunFunctionResponse); err != nil {
		t.Fatal(err)
	}
	said, _ := a.Status().Struct().MarshalJSON()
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

// parseJSON returns nil for a text that Crossplane could not send.
func parseJSON(text []byte) testkit.Object {
	s := &structpb.Struct{}
	if s.UnmarshalJSON(text) != nil {
		return nil
	}
	return testkit.From(s)
}

func FuzzSpecAndInput(f *testing.F) {
	input, _ := testkit.Input(testkit.Platform + `policy: {enforcement: Warn, allowedClasses: ["a*"],
		allowedSourceRanges: [10.0.0.0/8], allowedFields: ["*"], forbiddenPorts: [80]}`).
		Struct().
		MarshalJSON()
	for _, v := range verdicts(f) {
		if v.Spec != nil {
			f.Add([]byte(v.Spec), []byte(`{}`))
			f.Add([]byte(v.Spec), input)
		}
	}
	base := testkit.Running(testkit.OneLoadBalancer)
	f.Fuzz(func(t *testing.T, spec, input []byte) {
		w := base.Clone()
		w.XR, w.Input = w.XR.With(parseJSON(spec), "spec"), parseJSON(input)
		a := w.Call()
		if sound(t, a); a.Fatal() != "" {
			return
		}
		if a.Desired(testkit.KeyCluster) == nil || a.Desired(testkit.KeySecret) == nil {
			t.Errorf("dropped something of %v", a.Keys())
		}
		if a.Held() {
			testkit.Equal(t, "what a hold composes", base.Call().Keys(), a.Keys())
		}
		for _, service := range a.Services() {
			// The hostname comes first. The rest are the annotation's own.
			name, _, _ := strings.Cut(service.Annotation("external-dns.kubernetes.io/hostname"), ",")
			if strings.Contains(service.Annotation(testkit.Ours+"applied"), `"hostname":`) && name != "" &&
				validation.IsDNS1123Subdomain(name) != nil {
				t.Errorf("external-dns is given %q", name)
			}
		}
	})
}

func FuzzStoredAnnotations(f *testing.F) {
	base := testkit.Running(testkit.OneLoadBalancer)
	key := base.ServiceKeys()[0]
	base.Edit(`{expose: {loadBalancer: {loadBalancerClass: example.com/green}}}`)
	base.Reconcile()
	f.Add(base.Composed[key].Annotation(testkit.Ours+"applied"), "1", "", "")
	f.Add(
		`{"ports":[{"port":1}],"hostname":"a.b","sourceRanges":["10.0.0.0/8"],`+
			`"ipFamilies":["IPv4"],"annotations":{"a":"b"}}`,
		"9",
		"2020-01-01T00:00:00Z",
		"9999-01-01T00:00:00Z",
	)
	f.Add(`{"ports":[{"port":1}],"hostname":"a.b,c.d\u001b"}`, "-1", "", "")
	f.Fuzz(func(t *testing.T, applied, served, draining, waiting string) {
		w := base.Clone()
		for name, value := range map[string]string{
			"applied": applied, "served": served, "draining-since": draining, "waiting-since": waiting,
		} {
			w.SetField(key, strings.ToValidUTF8(value, ""), "metadata", "annotations", testkit.Ours+name)
		}
		a := w.Call().Accepted(t)
		sound(t, a)
		if a.Desired(key) == nil {
			t.Error("the Service that serves is dropped")
		}
		// A record with no class means that a webhook wrote it, so none is sent.
		if class := a.Desired(key).Text("spec", "loadBalancerClass"); class != "example.com/blue" && class != "" {
			t.Errorf("its class is edited to %q", class)
		}
	})
}

func FuzzKubeconfig(f *testing.F) {
	base := testkit.Running(testkit.OneLoadBalancer)
	f.Add([]byte(testkit.K3kKubeconfig(testkit.CA, testkit.Admin)), testkit.Admin.CertPEM, true)
	f.Add([]byte(testkit.K3kKubeconfig(testkit.CA, testkit.Admin)), testkit.Admin.KeyPEM, false)
	f.Add([]byte("users: "+testkit.Base64(testkit.Admin.KeyPEM)), []byte{}, false)
	f.Fuzz(func(t *testing.T, source, publishedCert []byte, published bool) {
		w := base.Clone()
		w.Others = []testkit.Object{testkit.K3kSecret(string(source))}
		if w.Composed[testkit.KeySecret] = w.Composed[testkit.KeySecret].With(
			testkit.Base64(publishedCert),
			"data",
			"tls.crt",
		); !published {
			delete(w.Composed, testkit.KeySecret)
		}
		a := w.Call().Accepted(t)
		if said := sound(t, a); encoded.MatchString(said) {
			t.Errorf("the response shows a credential: %s", said)
		}
		if secret := a.Desired(testkit.KeySecret); secret != nil {
			config, err := clientcmd.Load(testkit.Data(secret, "value"))
			testkit.Must(t, err)
			testkit.Must(t, clientcmd.Validate(*config))
		} else if published {
			t.Error("the Secret is dropped")
		}
	})
}
