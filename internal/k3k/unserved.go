package k3k

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// unservedNames returns the names of the gateway and the Ingress that were given to
// the Cluster after its servers had started. k3s reads them only at start, and nothing on
// the host shows which it serves. So an annotation remembers them, until an edit restarts
// the servers or someone removes it.
func unservedNames(wanted *model.Blueprint, desired fields.Map, cluster *model.Cluster) []string {
	candidates := append(wanted.Gateway.DNSNames(), IngressHost(desired))
	if cluster == nil || slices.Equal(candidates, []string{""}) {
		return nil
	}
	if _, restartedBy := Changes(desired, cluster, false); len(restartedBy) > 0 {
		return nil
	}
	recorded := strings.Split(cluster.Annotations[annotationUnserved], ",")
	return slices.DeleteFunc(subjectNames(desired), func(name string) bool {
		late := !slices.Contains(subjectNames(cluster.Spec), name) || slices.Contains(recorded, name)
		return name == "" || !late || !slices.Contains(candidates, name)
	})
}

// NeedsRestart returns EndpointsReady for a way in that has its URL, but whose server name is unserved.
func NeedsRestart(o *model.Observed, wanted *model.Blueprint, e model.Endpoint) (model.Condition, bool) {
	if e.URL == "" || e.URL != e.EventualURL || e.ServerName == ServerName {
		return model.Condition{}, false
	}
	cluster := o.Cluster.Object
	names := unservedNames(wanted, desiredSpec(wanted, cluster, wanted.Gateway.DNSNames()), cluster)
	return model.EndpointCondition(e.Endpoint, v1alpha1.ReasonStalled,
		"Clients cannot verify "+e.ServerName+" until the servers restart: see SpecValid.",
	), slices.Contains(names, e.ServerName)
}

// warnOfUnservedNames warns of those that a client would ask the servers for.
func warnOfUnservedNames(wanted *model.Blueprint, names []string, warnings *report.Problems) {
	warn := func(name string, path *field.Path) {
		if slices.Contains(names, name) {
			warnings.Add(path, "%s was not in the certificate when the servers started, so it works only after their "+
				"next restart; once they have restarted, remove the Cluster's annotation %s",
				report.Quote(name), annotationUnserved)
		}
	}
	if g := wanted.Gateway; g != nil && g.RouteBy == v1alpha1.RouteByHostname {
		warn(g.Host, field.NewPath("spec", "expose", "gateway", "routeBy"))
	}
	warn(IngressHost(wanted.Cluster), field.NewPath("spec", "expose", "ingress"))
}
