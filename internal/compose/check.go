package compose

import (
	"slices"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/k3kcluster"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/state"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/gateway"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/k3k"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/loadbalancer"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/ownership"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/servers"
)

// check adds to the verdict the problems that depend on existing objects or on earlier pipeline steps, such as
// a name that someone else's object has, or an adoption that would change the Cluster.
func check(o *state.Observed, wanted *model.Blueprint, earlierKeys []string, verdict *model.Verdict) {
	checkSlot(&o.Cluster, k3k.Kind, &verdict.Names)
	checkSlot(&o.Secret, "Secret", &verdict.Names)
	if wanted.Gateway != nil {
		checkSlot(&o.Route, gateway.Kind, &verdict.Names)
	}
	if wanted.Access != nil {
		checkSlot(&o.AccessSecret, "Secret", &verdict.Names)
	}
	if wanted.Access != nil && wanted.Access.Enabled {
		checkSlot(&o.LoginConfigMap, "ConfigMap", &verdict.Names)
	}
	switch {
	case wanted.Cluster == nil: // The Input could not be read.
	case o.Cluster.Ownership == state.Adopted:
		hosts := append(loadbalancer.AskedHosts(wanted.LoadBalancers), wanted.Gateway.DNSNames()...)
		k3kcluster.CheckAdoption(wanted, hosts, o.Cluster.Object, &verdict.Names)
	case ownership.TakesBack(o):
		k3kcluster.CheckTakeBack(wanted, o.Cluster.Object, &verdict.Names)
	}
	k3kcluster.WarnOfOwnLoadBalancer(o.Cluster.Object, &verdict.Warnings)
	k3kcluster.CheckSpec(o, wanted, verdict)
	servers.Warn(o, wanted.Cluster, &verdict.Warnings)

	for _, key := range slices.Sorted(slices.Values(earlierKeys)) {
		if isOurKey(key, o, wanted) {
			verdict.Input.Add(field.NewPath("pipeline"),
				"an earlier step composes resource %s too; remove it there, or patch it in a step after this one",
				report.Quote(key))
		}
	}
}

func checkSlot[T any](slot *state.Slot[T], kind string, problems *report.Problems) {
	if slot.Obstacle != "" {
		problems.Add(field.NewPath(kind+" "+report.Word(slot.Name)), "%s", slot.Obstacle)
	}
}

func isOurKey(key string, o *state.Observed, wanted *model.Blueprint) bool {
	isObserved := func(s state.Service) bool { return s.Key == key }
	isWanted := func(lb model.LoadBalancer) bool { return lb.Name != "" && lb.Name == loadbalancer.NameInKey(key) }
	return key == o.Cluster.Key || key == o.Secret.Key || (key == o.Route.Key && wanted.Gateway != nil) ||
		((key == keyAccess || key == keyLogin) && wanted.Access != nil) ||
		slices.ContainsFunc(o.Services, isObserved) || slices.ContainsFunc(wanted.LoadBalancers, isWanted)
}
