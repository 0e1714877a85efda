package render

import (
	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/functionvirtualcluster/function-virtualcluster/input/v1alpha1"
	"github.com/functionvirtualcluster/function-virtualcluster/internal/object"
)

// A store stands in for the API server.
type store struct {
	byName map[identity]object.Object

	// byOwner has our owner label in place of the name. The function selects by no
	// other label.
	byOwner map[identity][]object.Object
}

type identity struct {
	group, kind, namespace, name string
}

func identify(o object.Object) identity {
	return identity{o.Group(), o.Kind(), o.Namespace(), o.Name()}
}

func newStore() *store {
	return &store{byName: map[identity]object.Object{}, byOwner: map[identity][]object.Object{}}
}

func (s *store) add(o object.Object) {
	id := identify(o)
	s.byName[id] = o
	if id.name = o.Label(v1alpha1.LabelOwner); id.name != "" {
		s.byOwner[id] = append(s.byOwner[id], o)
	}
}

// get returns the stored object with the type, namespace and name of another.
func (s *store) get(like object.Object) object.Object {
	return s.byName[identify(like)]
}

func (s *store) answer(want *fnv1.ResourceSelector) *fnv1.Resources {
	id := identify(object.New(want.GetApiVersion(), want.GetKind(), want.GetMatchName(), nil, nil))
	id.namespace = want.GetNamespace()
	found := []object.Object{s.byName[id]}
	if labels := want.GetMatchLabels().GetLabels(); labels != nil {
		id.name = labels[v1alpha1.LabelOwner]
		found = s.byOwner[id]
	}
	answer := &fnv1.Resources{}
	for _, o := range found {
		if o != nil {
			answer.Items = append(answer.Items, &fnv1.Resource{Resource: o.Struct()})
		}
	}
	return answer
}
