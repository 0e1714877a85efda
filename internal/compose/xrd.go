package compose

import (
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/model"
)

// Sending a status field that the installed XRD lacks fails the whole reconcile, and the function
// may be upgraded before the XRD. So the status fields that an older XRD may lack come in groups, and the XRD gives
// one field of each group a default. If an XR's status has that field, the installed XRD has the whole group.

// statusFields says which groups of status fields the installed XRD has.
type statusFields struct {
	// deletionPolicy comes with observedGeneration, clusterCreatedAt and room for ten endpoints.
	deletionPolicy bool

	// servers comes with version.
	servers bool

	// needsSchema is true if the XR lacks a default that the function has a use for. Crossplane's
	// cached XR lacks a new default until the XR is next written, and only the schema shows it sooner.
	needsSchema bool
}

func readStatusFields(xr *model.XR, req *Request) statusFields {
	f := statusFields{deletionPolicy: xr.Status.DeletionPolicy != "", servers: xr.Status.Servers != nil}
	// A new XR has no status to show a default in, and is about to be written anyway.
	hasStatus := xr.Condition(xpv2.TypeSynced).Status != ""
	f.needsSchema = hasStatus && (!f.deletionPolicy || (req.ObserveServers && !f.servers))

	hasDefault := func(name string) bool { return fields.Has(req.StatusSchema, "properties", name, "default") }
	f.deletionPolicy = f.deletionPolicy || hasDefault("deletionPolicy")
	f.servers = f.servers || hasDefault("servers")
	return f
}
