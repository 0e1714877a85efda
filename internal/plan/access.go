package plan

import (
	"github.com/functionvirtualcluster/function-virtualcluster/internal/access"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/fields"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/k3k"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/k3kcluster"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/report"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/state"
)

// clusterChanges names spec.access as the cause of a restart, and not the two entries that carry it.
func (p *plan) clusterChanges(spec fields.Map, cluster *state.Cluster, mayRemove bool) ([]report.Change, []string) {
	existing := cluster.WithSpec(k3k.WithoutEntries(cluster.Spec, p.Wanted.AddedEntries))
	changes, restartedBy := k3kcluster.Changes(k3k.WithoutEntries(spec, p.Wanted.AddedEntries), existing, mayRemove)
	if p.Wanted.Access != nil && !p.Record.HasLogins() {
		return append(changes, report.Change{Path: "access", From: "off", To: "on"}), append(restartedBy, "access")
	}
	return changes, restartedBy
}

// logins goes by the Cluster's record, because a plan is seldom given Secrets or ConfigMaps.
func (p *plan) logins() {
	o, wanted := p.Observed, p.Wanted.Access
	if wanted == nil {
		return
	}
	changes, secret := access.Changes(o, p.Record, wanted), "Secret "+o.AccessSecret.Name
	if !p.Record.HasLogins() {
		p.step("create", secret)
	} else if len(changes) > 0 {
		p.step("change", secret)
	}
	for _, line := range changes {
		p.detail("%s", line)
	}
	wasEnabled := p.Record.HasLogins() && p.Record.Access.Enabled
	switch configMap := "ConfigMap " + o.LoginConfigMap.Name; {
	case wanted.Enabled && !wasEnabled:
		p.step("create", configMap)
	case !wanted.Enabled && wasEnabled:
		p.step("delete", configMap)
	}
}
