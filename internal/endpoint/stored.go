package endpoint

import (
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"strings"
	"time"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/object"
)

// All in this file is a stored format: see docs/stored-format.md.

const (
	keyPrefix = "virtualcluster/service/"

	// AnnotationApplied holds the Settings that a Service was made from.
	AnnotationApplied = v1alpha1.Group + "/applied"

	annotationServed        = v1alpha1.Group + "/served"
	annotationDrainingSince = v1alpha1.Group + "/draining-since"
	annotationWaitingSince  = v1alpha1.Group + "/waiting-since"
)

// memory is what must be known of a Service's past. The function has nowhere to
// keep it but on the Service.
type memory struct {
	// turn is 0 until the Service has served. The highest served last.
	turn int

	// drainingSince is when clients were seen to be pointed elsewhere.
	drainingSince time.Time

	// waitingSince is when a Service that has served lost its address.
	waitingSince time.Time
}

func recall(service object.Object) memory {
	turn, _ := strconv.ParseUint(service.Annotation(annotationServed), 10, 30)
	return memory{
		turn:          int(turn),
		drainingSince: parseTime(service.Annotation(annotationDrainingSince)),
		waitingSince:  parseTime(service.Annotation(annotationWaitingSince)),
	}
}

func (m memory) store(annotations object.Object) {
	if m.turn > 0 {
		annotations.SetText(annotationServed, strconv.Itoa(m.turn))
	}
	annotations.SetText(annotationDrainingSince, formatTime(m.drainingSince))
	annotations.SetText(annotationWaitingSince, formatTime(m.waitingSince))
}

func parseTime(s string) time.Time {
	if s == "" {
		return time.Time{}
	}
	t, _ := time.Parse(time.RFC3339, s)
	return t
}

func formatTime(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.RFC3339Nano)
}

// keyAndName returns those of a new Service. They depend on its identity, so
// that even a call that has not observed a Service cannot edit its class. The
// attempt tells apart Services that would otherwise share them.
func keyAndName(owner string, lb *LoadBalancer, attempt int) (key, name string) {
	const hashBytes, readableLength = 5, 52

	parts := []string{owner, lb.Name, strconv.Itoa(attempt), lb.Settings.Class, string(lb.Settings.firstFamily())}
	for _, choice := range identityChoices(lb.Settings.Class) {
		if value := choice.read(lb.Settings.annotation); value != "" {
			parts = append(parts, choice.keys[0]+"="+value)
		}
	}
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	hash := hex.EncodeToString(sum[:hashBytes])

	// The prefix keeps a name that starts with a digit a DNS-1035 label.
	readable := "vc-" + owner + "-" + lb.Name
	readable = strings.TrimRight(readable[:min(len(readable), readableLength)], "-")
	return keyPrefix + lb.Name + "/" + hash, readable + "-" + hash
}

// Of returns the name of the load balancer that an observed resource is a
// Service of, or "" if it is not ours. The key decides, since it is what
// Crossplane deletes by; our marks count if someone has changed the key.
func Of(key string, o object.Object) string {
	if rest, ok := strings.CutPrefix(key, keyPrefix); ok {
		if name, _, _ := strings.Cut(rest, "/"); name != "" {
			return name
		}
	}
	if o.Kind() == "Service" && o.Annotation(AnnotationApplied) != "" {
		return o.Label(v1alpha1.LabelEndpoint)
	}
	return ""
}
