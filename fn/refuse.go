package fn

import (
	"maps"
	"slices"
	"strings"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/endpoint"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/k3k"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/kubeconfig"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
)

// refuse returns a fatal result, after which Crossplane changes nothing. The
// other conditions go on describing what runs.
func refuse(req *fnv1.RunFunctionRequest, seen *observed, invalid report.Condition, now time.Time) *fnv1.RunFunctionResponse {
	if seen.cluster.composed {
		invalid.Message += "\nThe cluster keeps running as it is, but repair and certificate renewal are paused until this is fixed."
	}
	return fatal(req, conditions{invalid, k3k.Condition(seen.cluster.existing), seen.pausedEndpoints(), kubeconfig.Condition(seen.xr.Name(), seen.secret.existing, now)})
}

func (seen *observed) pausedEndpoints() report.Condition {
	c := report.Condition{OK: seen.cluster.composed || len(seen.services) > 0, Reason: v1alpha1.ReasonPending}
	lines := []string{"No load balancer is made or changed until SpecValid is True."}
	urls := endpoint.Serving(seen.services, seen.shown())
	for _, status := range seen.xr.Objects("status", "endpoints") {
		// One whose Services are all gone is known only from status.
		name := status.Text("name")
		if _, observed := urls[name]; !observed {
			urls[name] = ""
		}
	}
	for _, name := range slices.Sorted(maps.Keys(urls)) {
		state := "still serves " + urls[name]
		if urls[name] == "" {
			c.OK, state = false, "has no address"
		}
		lines = append(lines, "Load balancer "+report.Word(name)+" "+state+".")
	}
	if c.OK {
		c.Reason = v1alpha1.ReasonAvailable
	}
	c.Message = report.Shorten(strings.Join(lines, "\n"), report.MaxMessageBytes)
	return c
}

// fail is for when the function is at fault, and so knows nothing.
func fail(req *fnv1.RunFunctionRequest, message string) *fnv1.RunFunctionResponse {
	c := report.Condition{Reason: v1alpha1.ReasonInternalError, Message: message}
	rsp := fatal(req, conditions{c, c, c, c})
	for _, condition := range rsp.GetConditions() {
		condition.Status = fnv1.Status_STATUS_CONDITION_UNKNOWN
	}
	return rsp
}

func fatal(req *fnv1.RunFunctionRequest, all conditions) *fnv1.RunFunctionResponse {
	rsp := passThrough(req, waitingTTL)
	rsp.Conditions = all.proto()
	rsp.Results = []*fnv1.Result{{Severity: fnv1.Severity_SEVERITY_FATAL, Reason: &all[0].Reason, Message: all[0].Message, Target: fnv1.Target_TARGET_COMPOSITE.Enum()}}
	return rsp
}
