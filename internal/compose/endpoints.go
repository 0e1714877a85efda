package compose

import (
	"cmp"
	"maps"
	"slices"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/k3kcluster"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/state"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/endpoint"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/gateway"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/kubeconfig"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/loadbalancer"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/servers"
)

// This file connects each kind of endpoint to package endpoint, which decides where clients are sent.

// Endpoints holds what each kind of endpoint has read from its objects.
type Endpoints struct {
	LoadBalancers []loadbalancer.Decision
	Route         *gateway.Route

	certificate *servers.Certificate
	candidates  []endpoint.Candidate
	editApplied bool
}

func readEndpoints(o *state.Observed, wanted *model.Blueprint, inUse *endpoint.InUse, editApplied bool) Endpoints {
	e := Endpoints{
		LoadBalancers: loadbalancer.Decide(wanted.LoadBalancers, o, editApplied),
		Route:         gateway.Read(o, wanted.Gateway, inUse),
		certificate:   servers.ReadCertificate(o, wanted),
		editApplied:   editApplied,
	}
	var k3kServer string
	if o.Exposure().Ingress != nil {
		k3kServer = kubeconfig.K3kServer(o.K3kSecret)
	}
	e.candidates = slices.Concat(
		loadbalancer.Candidates(e.LoadBalancers, o, inUse),
		e.Route.Candidates(e.certificate),
		k3kcluster.IngressCandidates(o, wanted, inUse, e.certificate, k3kServer),
		k3kcluster.NodePortCandidates(o, wanted, inUse),
	)

	// The endpoint that expose.primary names comes first, in status and in the kubeconfig.
	isNamed := func(c endpoint.Candidate) bool { return c.Entry.Name == wanted.Primary }
	if i := slices.IndexFunc(e.candidates, isNamed); i > 0 {
		e.candidates = slices.Concat(e.candidates[i:i+1], e.candidates[:i], e.candidates[i+1:])
	}
	return e
}

// compose returns the Services and the route, and their names and addresses.
func (e *Endpoints) compose(o *state.Observed, choice *endpoint.Choice) (_ model.Part, hosts []string) {
	e.LoadBalancers = loadbalancer.Follow(e.LoadBalancers, choice)
	part, hosts := loadbalancer.Build(e.LoadBalancers, o)
	route, routeHosts := e.Route.Compose(choice, e.editApplied)
	part.Resources = append(part.Resources, route.Resources...)
	part.Events = append(part.Events, route.Events...)
	part.Deadlines = slices.Concat(part.Deadlines, route.Deadlines, choice.Deadlines())
	part.Condition = choice.Condition()
	warnOfMissingNames(o, choice, &part.Warnings)
	return part, append(hosts, routeHosts...)
}

func warnOfMissingNames(o *state.Observed, choice *endpoint.Choice, warnings *report.Problems) {
	for _, e := range choice.Endpoints {
		if e.Wanted == nil || e.Wanted.NameState != endpoint.NameMissing {
			continue
		}
		path := field.NewPath("spec", "expose", "ingress")
		if e.Entry.Type == v1alpha1.TypeGateway {
			path = field.NewPath("spec", "expose", "gateway", "routeBy")
		}
		warnings.Add(path, "%s was not in the certificate when the servers started, so it works only after their "+
			"next restart; %s", report.Quote(e.Wanted.ServerName), k3kcluster.RestartAdvice(o.Cluster.Object))
	}
}

// observeInUse returns where clients are sent now. It reads the kubeconfig Secret, because clients use that Secret.
// If the Secret is missing, as it usually is for a plan, it reads the XR's status. If a plan has no status either,
// it guesses from the Ingress and the Services.
func observeInUse(o *state.Observed, forPlan bool) *endpoint.InUse {
	inUse := kubeconfig.ReadInUse(o.XR.Name, o.Secret.Object)
	if inUse == nil {
		inUse = inUseByStatus(o)
	}
	if forPlan && inUse.Current == "" {
		assumeInUse(o, inUse)
	}
	inUse.StatusURL = o.XR.Status.URL

	if inUse.FromSecret || forPlan {
		o.KubeconfigURLs = map[string]string{}
		for name, target := range inUse.Contexts {
			o.KubeconfigURLs[name] = target.URL
		}
	}
	return inUse
}

// assumeInUse takes the Cluster's Ingress, and each load balancer that has an address, to have clients.
func assumeInUse(o *state.Observed, inUse *endpoint.InUse) {
	if host := o.Exposure().IngressHost(); host != "" {
		inUse.Contexts[v1alpha1.EndpointIngress] = k3kcluster.IngressTarget(host)
	}
	urls := loadbalancer.WorkingURLs(o)
	for _, name := range slices.Sorted(maps.Keys(urls)) {
		inUse.Contexts[name] = endpoint.Target{URL: urls[name]}
		if inUse.Current == "" || name == v1alpha1.EndpointDefault {
			inUse.Current = name
		}
	}
}

func inUseByStatus(o *state.Observed) *endpoint.InUse {
	inUse := &endpoint.InUse{Contexts: map[string]endpoint.Target{}}
	inCluster := v1alpha1.Endpoint{Name: v1alpha1.EndpointInCluster, URL: k3kcluster.InCluster(o).URL}
	for _, e := range slices.Concat(o.XR.Status.Endpoints, []v1alpha1.Endpoint{inCluster}) {
		if e.URL == "" {
			continue
		}
		inUse.Contexts[e.Name] = endpoint.Target{URL: e.URL}
		if e.URL == o.XR.Status.URL {
			inUse.Current = cmp.Or(inUse.Current, e.Name)
		}
	}
	return inUse
}

// failIfBroken keeps conditions from being True while the Secret's current context, as clients
// read it now, leads to a URL that does not work.
func failIfBroken(o *state.Observed, url, advice string, conditions ...*model.Condition) {
	if url == "" {
		return
	}
	message := "Secret " + o.Secret.Name + " leads to " + report.Word(url) + ", which nothing serves. " + advice
	for _, c := range conditions {
		if c.OK {
			*c = model.Condition{Reason: v1alpha1.ReasonPending, Message: message}
		}
	}
}
