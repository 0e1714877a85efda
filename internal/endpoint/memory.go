package endpoint

import (
	"encoding/json"
	"time"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
)

// These annotations of the Secret are a stored format: see docs/stored-format.md.
const (
	annotationWarming   = v1alpha1.Group + "/warming"
	annotationWaiting   = v1alpha1.Group + "/waiting"
	annotationDisplaced = v1alpha1.Group + "/displaced"
)

// Memory is what one call must tell the next. It is stored on the kubeconfig Secret, so that it
// changes in the same write as the contexts. If it is lost, each wait starts again, a target that
// has a context counts as warm, and displaced clients wait for the primary endpoint.
type Memory struct {
	// Warming has a timer for each target that works, and that clients have not been sent to yet.
	Warming []Warming

	// Waiting has the timer of each endpoint that waits, by the endpoint's name.
	Waiting map[string]Waiting

	// Displaced is true while clients have the in-cluster URL because their external target failed.
	Displaced bool
}

// Warming records since when a target has worked. Since is zero while the warm-up is paused.
type Warming struct {
	Endpoint   string    `json:"endpoint"`
	URL        string    `json:"url"`
	ServerName string    `json:"serverName"`
	Via        string    `json:"via,omitempty"`
	Since      time.Time `json:"since,omitzero"`
}

// warming returns the timer of an endpoint's target. If none is recorded, it returns a timer that has not started.
func (m *Memory) warming(e *Endpoint, offer *Offer) (_ Warming, recorded bool) {
	timer := Warming{Endpoint: e.Entry.Name, URL: offer.URL, ServerName: offer.ServerName, Via: offer.Via}
	// Via is ignored if there is only one offer, and for a Live offer whose target differs from the Wanted target.
	// The Live offer's Via changes when an edit adds or removes a Gateway's sectionName, which must not reset a timer.
	ignoresVia := e.Live == nil || (offer == e.Live && (e.Wanted == nil || e.Wanted.Target != offer.Target))
	for _, stored := range m.Warming {
		sameOffer := Target{stored.URL, stored.ServerName} == offer.Target && (stored.Via == offer.Via || ignoresVia)
		if stored.Endpoint == e.Entry.Name && sameOffer {
			timer.Since = stored.Since
			return timer, true
		}
	}
	return timer, false
}

// Waiting records when an endpoint began to wait. It is used when the endpoint's own object cannot hold that time,
// because the object does not exist or writes to the object do not apply.
type Waiting struct {
	Cause Cause     `json:"cause"`
	Edit  string    `json:"edit"`
	Since time.Time `json:"since"`
}

func (m *Memory) setWaiting(endpoint string, timer Waiting) {
	if m.Waiting == nil {
		m.Waiting = map[string]Waiting{}
	}
	timer.Since = timer.Since.UTC()
	m.Waiting[endpoint] = timer
}

// ReadMemory reads the Secret's annotations. A garbled timer starts again.
func ReadMemory(annotations map[string]string) Memory {
	m := Memory{Displaced: annotations[annotationDisplaced] != ""}
	_ = json.Unmarshal([]byte(annotations[annotationWarming]), &m.Warming)
	_ = json.Unmarshal([]byte(annotations[annotationWaiting]), &m.Waiting)
	return m
}

// Annotations returns the annotations for the Secret. A cluster with one endpoint has none at rest.
func (m *Memory) Annotations() map[string]string {
	annotations := map[string]string{}
	if text, err := json.Marshal(m.Warming); err == nil && len(m.Warming) > 0 {
		annotations[annotationWarming] = string(text)
	}
	if text, err := json.Marshal(m.Waiting); err == nil && len(m.Waiting) > 0 {
		annotations[annotationWaiting] = string(text)
	}
	if m.Displaced {
		annotations[annotationDisplaced] = "true"
	}
	return annotations
}
